#include "app/engine/project/view_json.hpp"

#include <algorithm>
#include <cmath>

#include <nlohmann/json.hpp>

#include "app/engine/catalogue.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "filters/painting/stored_strokes.hpp"
#include "render/look_json.hpp"

namespace voxwright {

namespace {

constexpr double huge = 1e30;

void take(const Json& stored, const char* key, double& number, double least, double most) {
    if (stored.contains(key)) number = number_within(stored.at(key), least, most, fmt::format("'{}'", key));
}

Vector3 vector_from(const Json& stored, const char* key, double least = -huge, double most = huge) {
    const auto part = [&](int i) { return number_within(stored.at(key).at(i), least, most, fmt::format("'{}'", key)); };
    return {part(0), part(1), part(2)};
}

/// One that is right to within rounding keeps every bit, so that the picture does.
Vector3 unit(const Vector3& vector) {
    const double length = glm::length(vector);
    if (length < 1e-6) throw Error("a direction has no length");
    return std::abs(length - 1) < 1e-9 ? vector : without_negative_zero(vector * (1 / length));
}

Json json_of(const Camera& camera) {
    return {{"target", camera.target},     {"back", camera.back},           {"up", camera.up},
            {"distance", camera.distance}, {"half_view", camera.half_view}, {"parallel", camera.is_parallel}};
}

Camera camera_from(const Json& stored) {
    Camera camera{.target = vector_from(stored, "target"),
                  .back = unit(vector_from(stored, "back")),
                  .up = unit(vector_from(stored, "up")),
                  .distance = number_within(stored.at("distance"), 1 / huge, huge, "'distance'"),
                  .is_parallel = stored.value("parallel", false)};
    if (std::abs(dot(camera.up, camera.back)) > 1e-9) camera.up = unit(cross(camera.back, camera.right()));
    take(stored, "half_view", camera.half_view, 0.01, 3);
    return camera;
}

Json json_of(const Clipping& clipping) {
    Json stored{{"low", clipping.low}, {"high", clipping.high}};
    for (const auto& [point, normal] : clipping.planes)
        stored["planes"].push_back({{"point", point}, {"normal", normal}});
    return stored;
}

Clipping clipping_in(const Json& holder) {
    if (!holder.contains("clipping")) return {};
    const Json& stored = holder.at("clipping");
    Clipping clipping{vector_from(stored, "low", 0, 1), vector_from(stored, "high", 0, 1)};
    for (const Json& plane : stored.value("planes", Json::array()))
        clipping.planes.push_back({vector_from(plane, "point"), unit(vector_from(plane, "normal"))});
    if (glm::compMin(clipping.high - clipping.low) < 0) throw Error("its crop box ends before it begins");
    if (clipping.planes.size() > Clipping::most_planes)
        throw Error("it has more than {} clip planes", Clipping::most_planes);
    return clipping;
}

/// They are tried now, so that playing the keyframes cannot fail later.
StepValues step_values_from(const Json& stored) {
    StepValues own{lower_case(stored.at("step").get<std::string>()),
                   stored.at("values").get<std::map<std::string, std::string>>()};
    for (const auto& [name, text] : own.values) {
        const Parameter& parameter = find_step(all_steps(), own.step).parameter(name);
        if (std::holds_alternative<FileType>(parameter.type)) throw Error("a keyframe cannot hold the file '{}'", name);
        static_cast<void>(parameter.parse(text));
    }
    return own;
}

Rendering rendering_from(const Json& stored) {
    Rendering rendering{.mode = Mode(choice_from(stored.value("mode", Json("slicing")), mode_names)),
                        .has_shadows = stored.value("shadows", false),
                        .has_occlusion = stored.value("occlusion", false),
                        .clipping = clipping_in(stored)};
    const Json light = stored.value("light", Json::object());
    take(light, "azimuth", rendering.light.azimuth, -Light::widest_degrees, Light::widest_degrees);
    take(light, "elevation", rendering.light.elevation, -Light::widest_degrees, Light::widest_degrees);
    take(light, "ambient", rendering.light.ambient, 0, 1);
    take(light, "gloss", rendering.light.gloss, 0, 1);
    if (stored.contains("background"))
        std::ranges::transform(as_array(vector_from(stored, "background", 0, 1)), rendering.background.begin(),
                               [](double part) { return static_cast<float>(part); });
    return rendering;
}

}  // namespace

Json json_of(const View& view) {
    const Rendering& rendering = view.rendering;
    const Light& light = rendering.light;
    const Annotations& annotations = view.annotations;
    Json stored{{"camera", json_of(view.camera)},
                {"look", json_of(view.look)},
                {"mode", mode_names.at(static_cast<std::size_t>(rendering.mode))},
                {"shadows", rendering.has_shadows},
                {"occlusion", rendering.has_occlusion},
                {"light",
                 {{"azimuth", light.azimuth},
                  {"elevation", light.elevation},
                  {"ambient", light.ambient},
                  {"gloss", light.gloss}}},
                {"background", rendering.background},
                {"clipping", json_of(rendering.clipping)},
                {"marker", annotations.has_marker},
                {"scale_bar", annotations.has_scale_bar},
                {"colour_bar", annotations.has_colour_bar},
                {"cursor", view.cursor},
                {"label_opacity", view.label_opacity},
                {"outline", view.outlines_labels},
                {"slab", view.slab_thickness},
                {"scan_opacity", view.scan_opacity},
                {"selected_label", view.selected_label}};
    for (const auto& [from, to] : annotations.rulers) stored["rulers"].push_back({{"from", from}, {"to", to}});
    for (const auto& [zoom, shift] : view.poses)
        stored["slices"].push_back({{"zoom", zoom}, {"right", shift.x}, {"down", shift.y}});
    return stored;
}

View view_from(const Json& stored, const Index3& size) {
    View view{.camera = camera_from(stored.at("camera")),
              .look = look_from(stored.at("look")),
              .rendering = rendering_from(stored),
              .annotations = {stored.value("marker", false), stored.value("scale_bar", false),
                              stored.value("colour_bar", false)},
              .outlines_labels = stored.value("outline", false)};
    for (const Json& ruler : stored.value("rulers", Json::array()))
        view.annotations.rulers.push_back({vector_from(ruler, "from"), vector_from(ruler, "to")});
    view.move_cursor(stored.contains("cursor") ? vector_from(stored, "cursor", 0, 1e9) : centre_of(size) * 0.5,
                     {.size = size});
    for (std::size_t plane = 0; plane < view.poses.size() && stored.contains("slices"); ++plane) {
        const Json& pose = stored.at("slices").at(plane);
        take(pose, "zoom", view.poses.at(plane).zoom, 0.1, 1e6);
        take(pose, "right", view.poses.at(plane).shift.x, -huge, huge);
        take(pose, "down", view.poses.at(plane).shift.y, -huge, huge);
    }
    take(stored, "label_opacity", view.label_opacity, 0, 1);
    take(stored, "scan_opacity", view.scan_opacity, 0, 1);
    take(stored, "slab", view.slab_thickness, 0, 1e38);
    view.selected_label = static_cast<std::uint32_t>(
        number_within(stored.value("selected_label", Json(0)), 0, UINT32_MAX, "'selected_label'"));
    return view;
}

Json json_of(const Keyframes& keyframes) {
    Json stored = Json::array();
    for (const Keyframe& keyframe : keyframes) {
        Json& own = stored.emplace_back(Json{{"seconds", keyframe.seconds},
                                             {"camera", json_of(keyframe.camera)},
                                             {"look", json_of(keyframe.look)},
                                             {"clipping", json_of(keyframe.clipping)},
                                             {"scan_opacity", keyframe.scan_opacity}});
        for (const auto& [step, values] : keyframe.steps) own["steps"].push_back({{"step", step}, {"values", values}});
    }
    return stored;
}

Keyframes keyframes_from(const Json& stored) {
    Keyframes keyframes;
    for (const Json& own : stored) {
        Keyframe keyframe{number_within(own.at("seconds"), 0, 1e6, "'seconds'"), camera_from(own.at("camera")),
                          look_from(own.at("look")), clipping_in(own), View().scan_opacity};
        take(own, "scan_opacity", keyframe.scan_opacity, 0, 1);
        for (const Json& step : own.value("steps", Json::array())) keyframe.steps.push_back(step_values_from(step));
        if (!keyframes.empty() && keyframe.seconds <= keyframes.back().seconds)
            throw Error("its keyframes are not in the order of their times");
        keyframes.push_back(std::move(keyframe));
    }
    return keyframes;
}

Json json_of(const LabelStyle& style) {
    Json stored{{"hidden", Json::array()}, {"opacities", Json::array()}};
    for (int label = 1; label < palette_size; ++label) {
        if (style.hidden[label]) stored["hidden"].push_back(label);
    }
    for (const auto& [label, opacity] : style.opacities)
        stored["opacities"].push_back({{"label", label}, {"opacity", opacity}});
    return stored;
}

LabelStyle label_style_from(const Json& stored) {
    LabelStyle style;
    for (const Json& label : stored.value("hidden", Json::array())) style.hidden.set(label_from(label));
    for (const Json& own : stored.value("opacities", Json::array()))
        style.opacities[label_from(own.at("label"))] = number_within(own.at("opacity"), 0, 1, "an opacity");
    return style;
}

}  // namespace voxwright
