#include "core/io/nrrd/segments.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/label_colour.hpp"
#include "core/text.hpp"

namespace voxwright {

namespace {

constexpr std::size_t most_segments = 10000;
/// 3D Slicer's tags are "key:value|", one after another.
constexpr std::string_view background_tag = "Voxwright.Role:background";

/// Escapes a value for NRRD, and limits its length so that it fits a header line.
std::string escaped(const std::string& text) {
    std::size_t length = std::min<std::size_t>(text.size(), 250);
    while (length < text.size() && length > 0 && (text[length] & 0xC0) == 0x80) --length;
    std::string value;
    for (const char letter : text.substr(0, length)) {
        if (letter == '\\' || letter == '\n') value += '\\';
        const bool is_control = static_cast<unsigned char>(letter) < ' ';
        const char plain = is_control ? ' ' : letter;
        value += letter == '\n' ? 'n' : plain;
    }
    return value;
}

}  // namespace

std::vector<LabelName> segment_names(const KeyValues& keys) {
    std::vector<LabelName> names;
    for (std::size_t index = 0; keys.contains(fmt::format("Segment{}_ID", index)); ++index) {
        const auto field = [&](const char* name, const std::string& otherwise) {
            const auto found = keys.find(fmt::format("Segment{}_{}", index, name));
            return found != keys.end() ? found->second : otherwise;
        };
        // Older files have one layer for each segment, and no label values.
        const double label = parse_number(field("LabelValue", "1")).value_or(0);
        if (field("Layer", std::to_string(index)) != "0" || label < 1 || label > UINT32_MAX) continue;
        LabelName& name =
            names.emplace_back(LabelName{static_cast<std::uint32_t>(label), field("Name", field("ID", ""))});
        name.colour = label_colour(name.label);
        const std::string tags = field("Tags", "");
        name.is_background = std::ranges::count(split(tags, '|'), background_tag) > 0;
        const std::string colour = field("Color", "");
        const auto parts = split(colour, ' ');
        for (std::size_t i = 0; i < 3 && parts.size() == 3; ++i)
            name.colour.at(i) = static_cast<float>(std::clamp(parse_number(parts[i]).value_or(0), 0.0, 1.0));
    }
    return names;
}

LabelName name_of_label(const Header& header, std::uint32_t label) {
    const auto named = std::ranges::find(header.names, label, &LabelName::label);
    if (named != header.names.end()) return *named;
    return {label, fmt::format("Label {}", label), label_colour(label)};
}

void add_extents(const Header& header, std::int64_t first_slice, std::span<const std::byte> slices,
                 LabelExtents& extents) {
    const Index3& size = header.grid.size;
    const auto add_run = [&](double value, const Index3& first, const Index3& last) {
        if (value == 0) return;
        if (value < 0 || value > UINT32_MAX || value != std::floor(value))
            throw Error("The volume holds the value {}, which cannot be a label.", value);
        auto& [low, high] =
            extents.try_emplace(static_cast<std::uint32_t>(value), std::array{first, last}).first->second;
        for (int axis = 0; axis < 3; ++axis) {
            low[axis] = std::min(low[axis], first[axis]);
            high[axis] = std::max(high[axis], last[axis]);
        }
    };
    with_type(header.type, [&]<typename T>(T) {
        for (std::int64_t row = 0; row < size[1] * (std::ssize(slices) / header.slice_bytes()); ++row) {
            const auto values = voxels_in<T>(slices).subspan(row * size[0], size[0]);
            for (std::int64_t x = 0, end = 1; x < size[0]; x = end++) {
                while (end < size[0] && values[end] == values[x]) ++end;
                add_run(static_cast<double>(values[x]), {x, row % size[1], first_slice + row / size[1]},
                        {end - 1, row % size[1], first_slice + row / size[1]});
            }
        }
    });
}

LabelExtents label_extents(const Volume& labels) {
    LabelExtents extents;
    add_extents(labels.header(), 0, labels.bytes(), extents);
    return extents;
}

std::string segment_keys(const Header& header, LabelExtents extents) {
    for (const LabelName& name : header.names)
        extents.try_emplace(name.label, std::array{Index3{}, Index3{-1, -1, -1}});
    if (extents.size() > most_segments)
        throw Error("A .seg.nrrd file takes at most {} segments, not {}; use .nrrd.", most_segments, extents.size());
    std::string text =
        "Segmentation_MasterRepresentation:=Binary labelmap\n"
        "Segmentation_ContainedRepresentationNames:=Binary labelmap|\n"
        "Segmentation_ReferenceImageExtentOffset:=0 0 0\n";
    std::size_t index = 0;
    for (const auto& [label, extent] : extents) {
        const LabelName name = name_of_label(header, label);
        const auto& [low, high] = extent;
        text += fmt::format(
            "Segment{0}_ID:=Segment_{1}\nSegment{0}_Name:={2}\nSegment{0}_Color:={3}\nSegment{0}_Layer:=0\n"
            "Segment{0}_LabelValue:={1}\nSegment{0}_Extent:={4}\n",
            index, label, escaped(name.name), fmt::join(name.colour, " "),
            fmt::join(std::array{low[0], high[0], low[1], high[1], low[2], high[2]}, " "));
        if (name.is_background) text += fmt::format("Segment{}_Tags:={}|\n", index, background_tag);
        ++index;
    }
    return text;
}

}  // namespace voxwright
