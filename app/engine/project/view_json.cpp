#include "app/engine/project/view_json.hpp"

#include <algorithm>
#include <cmath>

#include <nlohmann/json.hpp>

#include "app/engine/catalogue.hpp"
#include "core/error.hpp"
#include "core/pipeline/recipe_file.hpp"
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

glm::dmat3 rotation_from(const Json& stored) {
    const auto matrix = stored.get<glm::dmat3>();
    if (!is_rotation(matrix)) throw Error("a matrix is not a rotation");
    return matrix;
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
                {"legend", annotations.has_legend},
                {"text", annotations.text},
                {"fusion", fusion_names.at(static_cast<std::size_t>(view.fusion))},
                {"opacity", view.opacity},
                {"visible", view.is_visible},
                {"cursor", view.cursor},
                {"label_opacity", view.label_opacity},
                {"stroke_opacity", view.stroke_opacity},
                {"outline", view.outlines_labels},
                {"slab", view.slab_thickness},
                {"scan_opacity", view.scan_opacity},
                {"selected_label", view.selected_label}};
    if (view.oblique) stored["oblique"] = {{"axes", *view.oblique}, {"off_centre", view.off_centre}};
    for (const auto& [zoom, shift] : view.poses)
        stored["slices"].push_back({{"zoom", zoom}, {"right", shift.x}, {"down", shift.y}});
    return stored;
}

View view_from(const Json& stored, const Index3& size) {
    View view{
        .camera = camera_from(stored.at("camera")),
        .look = look_from(stored.at("look")),
        .rendering = rendering_from(stored),
        .annotations = {stored.value("marker", false), stored.value("scale_bar", false),
                        stored.value("colour_bar", false), stored.value("legend", false), stored.value("text", "")},
        .outlines_labels = stored.value("outline", false),
        .is_visible = stored.value("visible", true)};
    view.fusion = Fusion(choice_from(stored.value("fusion", Json("blend")), fusion_names));
    take(stored, "opacity", view.opacity, 0, 1);

    view.move_cursor(stored.contains("cursor") ? vector_from(stored, "cursor", 0, 1e9) : centre_of(size) * 0.5,
                     {.size = size});
    if (stored.contains("oblique")) {
        view.oblique = rotation_from(stored.at("oblique").at("axes"));
        view.off_centre = vector_from(stored.at("oblique"), "off_centre", -0.5, 0.5);
    }
    for (std::size_t plane = 0; plane < view.poses.size() && stored.contains("slices"); ++plane) {
        const Json& pose = stored.at("slices").at(plane);
        take(pose, "zoom", view.poses.at(plane).zoom, 0.1, 1e6);
        take(pose, "right", view.poses.at(plane).shift.x, -huge, huge);
        take(pose, "down", view.poses.at(plane).shift.y, -huge, huge);
    }
    take(stored, "label_opacity", view.label_opacity, 0, 1);
    take(stored, "scan_opacity", view.scan_opacity, 0, 1);
    take(stored, "stroke_opacity", view.stroke_opacity, 0, 1);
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

Json json_of(const std::vector<Measurement>& measurements) {
    Json stored = Json::array();
    for (const Measurement& own : measurements)
        stored.push_back({{"shape", own.shape_name()}, {"name", own.name}, {"points", own.points}});
    return stored;
}

std::vector<Measurement> measurements_from(const Json& stored) {
    std::vector<Measurement> measurements;
    for (const Json& own : stored) {
        const Measurement measurement{Measurement::Shape(choice_from(own.at("shape"), Measurement::shape_names)),
                                      own.value("name", ""), own.at("points").get<std::vector<Vector3>>()};
        const auto is_far = [](const Vector3& point) { return glm::compMax(glm::abs(point)) > huge; };
        if (!measurement.is_complete() || std::ranges::any_of(measurement.points, is_far))
            throw Error("the points of a measurement do not make its shape, '{}'", measurement.shape_name());
        measurements.push_back(measurement);
    }
    return measurements;
}

std::vector<Measurement> rulers_from(const Json& view) {
    std::vector<Measurement> rulers;
    for (const Json& ruler : view.value("rulers", Json::array()))
        rulers.push_back({.points = {vector_from(ruler, "from"), vector_from(ruler, "to")}});
    return rulers;
}

Json json_of(const std::vector<ProjectLayer>& layers, const Path& folder) {
    Json stored = Json::array();
    for (const ProjectLayer& layer : layers) {
        Json& own = stored.emplace_back(Json{{"name", layer.name},
                                             {"labels", layer.is_labels},
                                             {"times", layer.times},
                                             {"rotation", glm::dmat3(layer.motion)},
                                             {"translation", Vector3(layer.motion[3])},
                                             {"opacity", layer.style.opacity},
                                             {"visible", layer.style.is_visible},
                                             {"look", json_of(layer.style.look)}});
        if (!layer.file.empty()) own["path"] = path_from(folder, layer.file);
        if (layer.channel) own["channel"] = *layer.channel;
    }
    return stored;
}

std::vector<ProjectLayer> layers_from(const Json& stored, const Path& folder) {
    std::vector<ProjectLayer> layers;
    for (const Json& own : stored) {
        ProjectLayer layer{.name = own.at("name").get<std::string>(),
                           .is_labels = own.value("labels", false),
                           .times = std::llround(number_within(own.value("times", Json(1)), 1, 1e9, "'times'")),
                           .motion = RigidMotion(rotation_from(own.at("rotation"))),
                           .style = {.look = look_from(own.at("look")), .is_visible = own.value("visible", true)}};
        layer.motion[3] = {vector_from(own, "translation"), 1};
        take(own, "opacity", layer.style.opacity, 0, 1);
        if (own.contains("path")) layer.file = (folder / own.at("path").get<std::string>()).lexically_normal();
        if (own.contains("channel"))
            layer.channel = std::llround(number_within(own.at("channel"), 0, 1e9, "'channel'"));
        if (!is_layer_name(layer.name) || std::ranges::count(layers, layer.name, &ProjectLayer::name) > 0)
            throw Error("'{}' cannot be the name of a layer", layer.name);
        layers.push_back(std::move(layer));
    }
    if (layers.size() > ProjectLayer::most) throw Error("it has more than {} layers", ProjectLayer::most);
    return layers;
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
