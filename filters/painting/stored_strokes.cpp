#include "filters/painting/stored_strokes.hpp"

#include <algorithm>
#include <cmath>

#include <nlohmann/json.hpp>

#include "core/error.hpp"

namespace voxwright {

double number_within(const Json& stored, double least, double most, std::string_view what) {
    const auto number = stored.get<double>();
    if (number < least || number > most) throw Error("{} is out of range", what);
    return number;
}

std::uint8_t label_from(const Json& stored, int lowest) {
    if (!stored.is_number_integer() || stored < lowest || stored > 255)
        throw Error("a class is not from {} to 255", lowest);
    return stored.get<std::uint8_t>();
}

Json runs_of(const Painted& painted) {
    std::vector<std::int64_t> runs;
    for (const auto& [offset, length, label] : painted.runs()) runs.insert(runs.end(), {offset, length, label});
    return runs;
}

Painted painted_from(const Json& runs, const Index3& size, int lowest_label) {
    const auto voxels = static_cast<double>(voxel_count(size));
    constexpr double most_painted = 1 << 26;
    Painted painted;
    double next = 0;
    for (std::size_t i = 0; i < runs.size(); i += 3) {
        const double first = std::floor(number_within(runs.at(i), next, voxels - 1, "a stroke"));
        const double room = std::min(voxels - first, most_painted - static_cast<double>(painted.size()));
        const auto length = static_cast<std::int32_t>(number_within(runs.at(i + 1), 1, room, "a stroke"));
        const std::uint8_t label = label_from(runs.at(i + 2), lowest_label);
        painted.add_run(std::llround(first), length, label);
        next = first + length;
    }
    return painted;
}

Index3 size_from(const Json& stored) {
    Index3 size{};
    for (int axis = 0; axis < 3; ++axis)
        size[axis] = std::llround(number_within(stored.at(axis), 1, 1 << 20, "a size"));
    return size;
}

Json json_of(const Grid& grid) {
    return {{"size", grid.size}, {"spacing", grid.spacing},   {"origin", grid.origin},
            {"axes", grid.axes}, {"oriented", grid.oriented}, {"physical", grid.physical}};
}

Grid grid_from(const Json& stored) {
    const Grid grid{size_from(stored.at("size")),       stored.at("spacing").get<Vector3>(),
                    stored.at("origin").get<Vector3>(), stored.at("axes").get<glm::dmat3>(),
                    stored.at("oriented").get<bool>(),  stored.at("physical").get<bool>()};
    if (!grid.spans_space()) throw Error("a grid is flat");
    return grid;
}

Json json_of(const std::vector<LabelName>& names) {
    Json stored = Json::array();
    for (const LabelName& name : names) {
        stored.push_back({{"label", name.label}, {"name", name.name}, {"colour", name.colour}});
        if (name.is_background) stored.back()["background"] = true;
        if (!name.id.empty()) stored.back()["id"] = name.id;
        if (!name.tags.empty()) stored.back()["tags"] = name.tags;
    }
    return stored;
}

std::vector<LabelName> names_from(const Json& stored, std::uint32_t highest_label) {
    std::vector<LabelName> names;
    for (const Json& entry : stored) {
        const Json& label = entry.at("label");
        if (!label.is_number_integer() || label < 1 || label > highest_label)
            throw Error("a class is not from 1 to {}", highest_label);
        LabelName& name =
            names.emplace_back(LabelName{label.get<std::uint32_t>(), entry.at("name").get<std::string>()});
        name.id = entry.value("id", "");
        name.tags = entry.value("tags", "");
        name.is_background = entry.value("background", false);
        for (std::size_t i = 0; i < 3; ++i)
            name.colour.at(i) = static_cast<float>(number_within(entry.at("colour").at(i), 0, 1, "a colour"));
    }
    return names;
}

}  // namespace voxwright
