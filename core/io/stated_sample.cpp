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

Json stored_bound(const SampleBound& bound) {
    Json map;
    for (int column = 0; column < 4; ++column) map.push_back(as_array(Vector3(bound.to_box[column])));
    return {
        {"shape", shape_names.at(static_cast<std::size_t>(bound.shape))}, {"size", as_array(bound.size)}, {"map", map}};
}

Vector3 vector_in(const Json& stored) {
    const auto [x, y, z] = stored.get<std::array<double, 3>>();
    if (std::max({std::abs(x), std::abs(y), std::abs(z)}) > 1e9) throw Error("a number is too large");
    return {x, y, z};
}

SampleBound bound_from(const Json& stored) {
    SampleBound bound{.shape = static_cast<SampleBound::Shape>(choice_from(stored.at("shape"), shape_names)),
                      .size = vector_in(stored.at("size"))};
    if (glm::compMin(bound.size) <= 0) throw Error("a bound is empty");
    for (int column = 0; column < 4; ++column)
        bound.to_box[column] = {vector_in(stored.at("map").at(column)), column == 3 ? 1 : 0};
    return bound;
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
    if (stored.contains("padding") && header.kind == Kind::intensity)
        limits.padding = ValueRange{stored["padding"].at(0), stored["padding"].at(1)};
    const Json& bounds = stored.at("bounds");
    if (bounds.size() > most_bounds) throw Error("it has too many bounds");
    if (bounds.empty() || belongs_to(stored, header.grid)) {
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
    if (!padding && bounds.empty()) return std::nullopt;
    Json stored{{"size", header.grid.size}, {"bounds", Json::array()}};
    for (int axis = 0; axis < 3; ++axis) stored["axes"].push_back(as_array(header.grid.axes[axis]));
    if (padding) stored["padding"] = {padding->low, padding->high};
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
