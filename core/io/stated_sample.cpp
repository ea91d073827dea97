#include "core/io/stated_sample.hpp"

#include <algorithm>
#include <cmath>

#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/io/own_format.hpp"

namespace voxwright {

namespace {

/// In the order of `SampleBound::Shape`.
constexpr std::array<std::string_view, 4> shape_names{"scan", "blended scan", "box", "cylinder"};
/// Each bound costs a pass over the volume.
constexpr std::size_t most_bounds = 256;
/// Of the table of a field of view's rows.
constexpr std::int64_t most_hull_rows = 1 << 26;

Json stored_map(const glm::dmat4& map) {
    return std::array{Vector3(map[0]), Vector3(map[1]), Vector3(map[2]), Vector3(map[3])};
}

Json stored_bound(const SampleBound& bound) {
    return {{"shape", shape_names.at(static_cast<std::size_t>(bound.shape))},
            {"size", bound.size},
            {"map", stored_map(bound.to_box)}};
}

Json stored_field(const FieldOfView& field) {
    Json hulls;
    for (const SliceHull& hull : *field.hulls)
        hulls.push_back({{"first_slice", hull.first_slice}, {"corners", hull.corners}});
    Json stored{{"size", field.size},
                {"map", stored_map(field.to_scan)},
                {"rim", field.rim},
                {"hulls", hulls},
                {"encloses_padding", field.encloses_padding}};
    if (field.values) stored["values"] = {field.values->low, field.values->high};
    return stored;
}

Vector3 vector_in(const Json& stored) {
    const auto [x, y, z] = stored.get<std::array<double, 3>>();
    if (std::max({std::abs(x), std::abs(y), std::abs(z)}) > 1e9) throw Error("a number is too large");
    return {x, y, z};
}

std::optional<ValueRange> range_in(const Json& stored, const char* key) {
    if (!stored.contains(key)) return std::nullopt;
    return ValueRange{stored[key].at(0), stored[key].at(1)};
}

glm::dmat4 map_in(const Json& stored) {
    glm::dmat4 map;
    for (int column = 0; column < 4; ++column) map[column] = {vector_in(stored.at(column)), column == 3 ? 1 : 0};
    return map;
}

SampleBound bound_from(const Json& stored) {
    const SampleBound bound{static_cast<SampleBound::Shape>(choice_from(stored.at("shape"), shape_names)),
                            map_in(stored.at("map")), vector_in(stored.at("size"))};
    if (glm::compMin(bound.size) <= 0) throw Error("a bound is empty");
    return bound;
}

SliceHull hull_from(const Json& stored, const Index3& size) {
    SliceHull hull{stored.at("first_slice"), stored.at("corners")};
    std::int64_t rows = 0;
    for (std::size_t i = 0; i < hull.corners.size(); ++i) {
        const auto [x, y] = hull.corners[i];
        if (x < 0 || y < 0 || x >= size[0] || y >= size[1]) throw Error("a hull reaches beyond the scan");
        rows += std::abs(y - hull.corners[std::max<std::size_t>(i, 1) - 1][1]);
    }
    if (rows > 2 * size[1]) throw Error("a hull is not convex");
    return hull;
}

FieldOfView field_from(const Json& stored) {
    const Index3 size = stored.at("size");
    const Vector3 rim = vector_in(stored.at("rim"));
    if (std::ranges::min(size) < 1 || std::ranges::max(size) > 1 << 20 || glm::compMin(rim) < 0)
        throw Error("a size is out of range");
    std::vector<SliceHull> hulls;
    for (const Json& own : stored.at("hulls")) {
        const std::int64_t before = hulls.empty() ? -1 : hulls.back().first_slice;
        if (hulls.emplace_back(hull_from(own, size)).first_slice <= before) throw Error("the hulls are out of order");
    }
    if (hulls.empty() || hulls.back().first_slice >= size[2] || std::ssize(hulls) * size[1] > most_hull_rows)
        throw Error("the hulls do not fit the scan");
    if (hulls.front().first_slice != 0) throw Error("the first slice has no hull");
    return {.size = size,
            .hulls = std::make_shared<const std::vector<SliceHull>>(std::move(hulls)),
            .to_scan = map_in(stored.at("map")),
            .rim = rim,
            .encloses_padding = stored.value("encloses_padding", false),
            .values = range_in(stored, "values")};
}

/// Other programs keep the record when they crop a volume or reorder its axes. A new spacing or origin does no harm.
bool belongs_to(const Json& stored, const Grid& grid) {
    const bool has_axes = grid.oriented || grid.axes != Grid().axes;
    for (int axis = 0; axis < 3 && has_axes; ++axis) {
        if (glm::distance(vector_in(stored.at("axes").at(axis)), grid.axes[axis]) > 0.01) return false;
    }
    return stored.at("size").get<Index3>() == grid.size;
}

void read_limits(const Json& stored, Header& header) {
    SampleLimits limits;
    if (header.kind == Kind::intensity) limits.padding = range_in(stored, "padding");
    const Json& bounds = stored.at("bounds");
    if (bounds.size() > most_bounds) throw Error("it has too many bounds");
    const bool has_field = stored.contains("field_of_view");
    if ((bounds.empty() && !has_field) || belongs_to(stored, header.grid)) {
        if (has_field) limits.field_of_view = field_from(stored["field_of_view"]);
        std::ranges::transform(bounds, std::back_inserter(limits.bounds), bound_from);
    } else {
        header.warnings.emplace_back(
            "Another program has cropped or turned this volume, so its recorded region or scanned area no longer "
            "applies. Limit the sample again with the step region.");
    }
    header.sample = std::move(limits);
}

}  // namespace

std::optional<std::string> stated_sample(const Header& header) {
    SampleLimits limits = header.sample.portable();
    std::optional<ValueRange>& padding = limits.padding;
    if (header.kind != Kind::intensity) padding.reset();
    const std::vector<SampleBound> bounds = header.bounds_with_region();
    if (!limits.has_declared_padding() && bounds.empty()) return std::nullopt;
    Json stored{{"size", header.grid.size}, {"bounds", Json::array()}};
    for (int axis = 0; axis < 3; ++axis) stored["axes"].push_back(as_array(header.grid.axes[axis]));
    if (padding) stored["padding"] = {padding->low, padding->high};
    if (limits.field_of_view) stored["field_of_view"] = stored_field(*limits.field_of_view);
    std::ranges::transform(bounds, std::back_inserter(stored["bounds"]), stored_bound);
    return stored.dump();
}

void state_sample(Header& header, std::string_view record) {
    if (record.empty()) return;
    try {
        reading_json("record", sample_key, [&] { read_limits(parse_json(record), header); });
    } catch (const Error&) {
        header.warnings.emplace_back("The file's record of its sample is damaged, so all voxels count as data.");
    }
}

}  // namespace voxwright
