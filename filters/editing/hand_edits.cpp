#include "filters/editing/hand_edits.hpp"

#include <cmath>

#include <nlohmann/json.hpp>

#include "filters/painting/stored_strokes.hpp"

namespace voxwright {

namespace {

constexpr OwnFormat edits_format{.noun = "touch-ups", .version = 2};
constexpr double farthest = 1e30;

constexpr std::array<std::string_view, 9> shape_names{
    "everywhere", "brush", "polygon", "similar-values", "island", "cut-off", "segment", "zone", "gaps"};
constexpr std::array<std::string_view, 3> action_names{"add", "erase", "smooth"};
constexpr std::array<std::string_view, 3> zone_names{"margin", "rim", "core"};
constexpr std::array<std::string_view, 4> place_names{"anywhere", "inside-any", "outside-all", "inside-one"};

double real_from(const Json& stored, double least = -farthest) {
    return number_within(stored, least, farthest, "a number of an edit");
}

std::uint32_t segment_from(const Json& stored) {
    return static_cast<std::uint32_t>(number_within(stored, 0, UINT32_MAX, "a label"));
}

Vector3 point_from(const Json& stored) {
    return {real_from(stored.at(0)), real_from(stored.at(1)), real_from(stored.at(2))};
}

/// Column by column.
Json json_of_matrix(const glm::dmat4& matrix) {
    Json stored = Json::array();
    for (int i = 0; i < 16; ++i) stored.push_back(matrix[i / 4][i % 4]);
    return stored;
}

glm::dmat4 matrix_from(const Json& stored) {
    glm::dmat4 matrix{};
    for (int i = 0; i < 16; ++i) matrix[i / 4][i % 4] = real_from(stored.at(i));
    return matrix;
}

/// Adds the keys of each shape to an edit's.
struct ShapeWriter {
    Json& stored;

    void operator()(const shape::Everywhere& /*own*/) const {}
    void operator()(const shape::Brush& own) const { stored["runs"] = runs_of(own.voxels); }
    void operator()(const shape::Polygon& own) const {
        stored.update({{"projection", json_of_matrix(own.projection)},
                       {"flat", own.is_flat},
                       {"only_segments", own.takes_only_segments},
                       {"corners", Json::array()}});
        for (const glm::dvec2& corner : own.corners) stored["corners"].push_back({corner.x, corner.y});
    }
    void operator()(const shape::SimilarValues& own) const {
        stored.update({{"seed", own.seed}, {"tolerance", own.tolerance}});
        if (own.normal) stored["normal"] = *own.normal;
    }
    void operator()(const shape::Island& own) const { stored.update({{"point", own.point}, {"segment", own.label}}); }
    void operator()(const shape::CutOff& own) const {
        (*this)(own.island);
        stored["seed"] = own.seed;
    }
    void operator()(const shape::Segment& own) const {
        stored.update({{"segment", own.label}, {"absorbed", own.is_absorbed}});
    }
    void operator()(const shape::Zone& own) const {
        stored.update({{"part", zone_names.at(static_cast<std::size_t>(own.part))}, {"distance", own.distance}});
    }
    void operator()(const shape::Gaps& own) const {
        if (own.axis) stored["axis"] = *own.axis;
    }
};

shape::Polygon polygon_from(const Json& stored) {
    shape::Polygon polygon{
        matrix_from(stored.at("projection")), {}, stored.value("flat", false), stored.value("only_segments", false)};
    for (const Json& corner : stored.at("corners"))
        polygon.corners.emplace_back(real_from(corner.at(0)), real_from(corner.at(1)));
    return polygon;
}

decltype(Edit::shape) shape_from(const Json& stored, const Index3& size) {
    const std::string_view name = shape_names.at(choice_from(stored.at("shape"), shape_names));
    const auto island = [&] {
        return shape::Island{point_from(stored.at("point")), segment_from(stored.at("segment"))};
    };
    if (name == "brush") return shape::Brush{painted_from(stored.at("runs"), size, 1)};
    if (name == "polygon") return polygon_from(stored);
    if (name == "similar-values") {
        return shape::SimilarValues{
            point_from(stored.at("seed")), real_from(stored.at("tolerance"), 0),
            stored.contains("normal") ? std::optional(point_from(stored.at("normal"))) : std::nullopt};
    }
    if (name == "island") return island();
    if (name == "cut-off") return shape::CutOff{island(), point_from(stored.at("seed"))};
    if (name == "segment") return shape::Segment{segment_from(stored.at("segment")), stored.value("absorbed", false)};
    if (name == "zone")
        return shape::Zone{shape::Zone::Part(choice_from(stored.at("part"), zone_names)),
                           real_from(stored.at("distance"), 0)};
    if (name != "gaps") return shape::Everywhere{};
    return stored.contains("axis") ? shape::Gaps{static_cast<int>(number_within(stored.at("axis"), 0, 2, "an axis"))}
                                   : shape::Gaps{};
}

Json json_of_rules(const EditRules& rules) {
    Json stored{{"place", place_names.at(static_cast<std::size_t>(rules.place))},
                {"inside", rules.inside},
                {"overlap", rules.overlaps},
                {"locked", rules.locked}};
    if (rules.intensities) stored["intensities"] = {rules.intensities->low, rules.intensities->high};
    return stored;
}

EditRules rules_from(const Json& stored) {
    EditRules rules{.place = EditRules::Place(choice_from(stored.value("place", Json("anywhere")), place_names)),
                    .inside = segment_from(stored.value("inside", Json(0))),
                    .overlaps = stored.value("overlap", false)};
    if (stored.contains("intensities"))
        rules.intensities =
            ValueRange{stored.at("intensities").at(0).get<double>(), stored.at("intensities").at(1).get<double>()};
    for (const Json& label : stored.value("locked", Json::array())) rules.locked.push_back(segment_from(label));
    return rules;
}

/// An edit has a grid only if that differs from the one before.
Json json_of_edits(const EditList& edits) {
    Json all = Json::array();
    for (const EditList& list : edits.beginnings()) {
        const Edit& edit = list.back();
        Json& stored = all.emplace_back(Json{{"action", action_names.at(static_cast<std::size_t>(edit.action))},
                                             {"label", edit.label},
                                             {"shape", shape_names.at(edit.shape.index())}});
        std::visit(ShapeWriter{stored}, edit.shape);
        if (edit.is_outside) stored["outside"] = true;
        if (edit.action == Edit::Action::smooth) stored["sigma"] = edit.sigma;
        stored["rules"] = json_of_rules(edit.rules);
        if (list.size() == 1 || list.without_back().back().grid != edit.grid) stored["grid"] = json_of(edit.grid);
    }
    return all;
}

EditList edit_list_from(const Json& all) {
    EditList edits;
    for (const Json& stored : all) {
        const Grid grid = edits.empty() || stored.contains("grid") ? grid_from(stored.at("grid")) : edits.back().grid;
        edits = edits.with({.shape = shape_from(stored, grid.size),
                            .action = Edit::Action(choice_from(stored.at("action"), action_names)),
                            .label = segment_from(stored.at("label")),
                            .is_outside = stored.value("outside", false),
                            .sigma = real_from(stored.value("sigma", Json(0)), 0),
                            .rules = rules_from(stored.value("rules", Json::object())),
                            .grid = grid});
    }
    return edits;
}

Json json_of_fixed(const FixedLabels& fixed) {
    Json stored{{"from_scan", json_of_matrix(fixed.from_original)}};
    if (fixed.fraction_before_dropping) stored["fraction"] = *fixed.fraction_before_dropping;
    if (fixed.lacks_border_particles) stored["without_border"] = true;
    if (fixed.labels) stored["layers"] = fixed.labels->json();
    return stored;
}

std::shared_ptr<const FixedLabels> fixed_from(const Json& stored) {
    FixedLabels fixed{.from_original = matrix_from(stored.at("from_scan"))};
    if (stored.contains("fraction"))
        fixed.fraction_before_dropping = number_within(stored.at("fraction"), 0, 1, "a fraction");
    fixed.lacks_border_particles = stored.value("without_border", false);
    if (stored.contains("layers")) {
        fixed.labels = Segmentation::from_json(edited_labels_name, stored.at("layers"));
        if (fixed.labels->whole()->header.type == VoxelType::float32) throw Error("its labels are no integers");
    }
    return std::make_shared<FixedLabels>(std::move(fixed));
}

HandEdits hand_edits_from(const Json& stored) {
    HandEdits edits{.segments = names_from(stored.at("segments"), UINT32_MAX),
                    .follows_steps = stored.value("follows_steps", false),
                    .expects_labels = stored.value("expects_labels", false)};
    for (const Json& label : stored.value("locked", Json::array())) edits.locked.insert(segment_from(label));
    for (const Json& frame : stored.at("frames")) {
        edits.frames[std::llround(number_within(frame.at("time"), 0, 1e9, "a time point"))] = {
            frame.contains("fixed") ? fixed_from(frame.at("fixed")) : nullptr, edit_list_from(frame.at("edits"))};
    }
    return edits;
}

}  // namespace

std::string edits_to_text(const HandEdits& edits) {
    Json stored = edits_format.start();
    stored.update({{"segments", json_of(edits.segments)},
                   {"locked", edits.locked},
                   {"follows_steps", edits.follows_steps},
                   {"expects_labels", edits.expects_labels},
                   {"frames", Json::array()}});
    for (const auto& [time, frame] : edits.frames) {
        Json& own = stored["frames"].emplace_back(Json{{"time", time}, {"edits", json_of_edits(frame.edits)}});
        if (frame.is_fixed()) own["fixed"] = json_of_fixed(*frame.fixed);
    }
    return stored.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

HandEdits edits_from_text(const std::string& text, const std::string& name) {
    HandEdits edits;
    edits_format.read(text, name, [&](const Json& stored) {
        if (stored.at("version") > 1) {
            edits = hand_edits_from(stored);
            return;
        }
        const Index3 size = size_from(stored.at("size"));
        edits = edits_of_touch_ups(size, painted_from(stored.at("runs"), size, 0),
                                   names_from(stored.value("names", Json::array())));
    });
    return edits;
}

HandEdits edits_of_touch_ups(const Index3& size, const Painted& painted, std::vector<LabelName> names,
                             std::int64_t time) {
    std::map<std::uint8_t, Painted> by_label;
    for (const auto& [offset, length, label] : painted.runs()) by_label[label].add_run(offset, length, 1);
    HandEdits edits{.segments = std::move(names), .follows_steps = true, .expects_labels = true};
    for (auto& [label, voxels] : by_label) {
        EditList& list = edits.frames[time].edits;
        list = list.with({.shape = shape::Brush{std::move(voxels)},
                          .action = label != 0 ? Edit::Action::add : Edit::Action::erase,
                          .label = label,
                          .grid = {.size = size}});
    }
    return edits;
}

}  // namespace voxwright
