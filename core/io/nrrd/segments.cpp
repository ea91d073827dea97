#include "core/io/nrrd/segments.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/label_colour.hpp"
#include "core/text.hpp"

namespace voxwright {

namespace {

constexpr std::size_t most_segments = 10000;
/// 3D Slicer's tags are "key:value|", one after another.
constexpr std::string_view background_tag = "Voxwright.Role:background";

/// Our reader takes a header of 4 MiB.
constexpr std::size_t most_key_bytes = 4'000'000;

/// Cuts a name between two characters.
std::string shortened(const std::string& name) {
    std::size_t length = std::min<std::size_t>(name.size(), 250);
    while (length < name.size() && length > 0 && (name[length] & 0xC0) == 0x80) --length;
    return name.substr(0, length);
}

/// Escapes a value for NRRD.
std::string escaped(const std::string& text) {
    std::string value;
    for (const char letter : text) {
        if (letter == '\\' || letter == '\n') value += '\\';
        const bool is_control = static_cast<unsigned char>(letter) < ' ';
        const char plain = is_control ? ' ' : letter;
        value += letter == '\n' ? 'n' : plain;
    }
    return value;
}

/// The role of the background is a tag in the file, and a flag in memory.
void read_tags(const std::string& tags, LabelName& name) {
    for (const std::string_view tag : split(tags, '|')) {
        name.is_background |= tag == background_tag;
        if (!tag.empty() && tag != background_tag) name.tags.append(tag) += '|';
    }
}

std::string tags_to_write(const LabelName& name) {
    std::string tags = name.tags;
    if (!tags.empty() && !tags.ends_with('|')) tags += '|';
    return name.is_background ? fmt::format("{}{}|", tags, background_tag) : tags;
}

/// In the order of their names if all have one, and else by label.
std::vector<LabelName> segments_of(const SegmentLayer& layer) {
    std::set<std::uint32_t> labels;
    std::vector<LabelName> segments;
    for (const LabelName& name : layer.header.names) {
        if (labels.insert(name.label).second) segments.push_back(name);
    }
    const std::size_t named = segments.size();
    for (const auto& [label, extent] : layer.extents) {
        if (!labels.contains(label)) segments.push_back(name_of_label({}, label));
    }
    if (segments.size() > named) std::ranges::sort(segments, {}, &LabelName::label);
    return segments;
}

/// The box around all segments of a layer. 3D Slicer clips a layer to the extent of its first segment, so each states
/// this.
std::string extent_of(const SegmentLayer& layer) {
    if (layer.extents.empty()) return "0 -1 0 -1 0 -1";
    auto [low, high] = layer.extents.begin()->second;
    for (const auto& [label, extent] : layer.extents) {
        for (int axis = 0; axis < 3; ++axis) {
            low[axis] = std::min(low[axis], extent[0][axis]);
            high[axis] = std::max(high[axis], extent[1][axis]);
        }
    }
    return fmt::format("{} {} {} {} {} {}", low[0], high[0], low[1], high[1], low[2], high[2]);
}

/// Gives a new id to each segment that has none, or that of an earlier one.
void complete_ids(std::vector<std::pair<std::size_t, LabelName>>& segments) {
    std::set<std::string> taken;
    for (auto& [layer, name] : segments) {
        if (!taken.insert(name.id).second) name.id.clear();
    }
    for (auto& [layer, name] : segments) {
        for (std::size_t copy = 0; name.id.empty(); ++copy) {
            const std::string id = fmt::format("Segment_{}", name.label) + (copy > 0 ? fmt::format("_{}", copy) : "");
            if (taken.insert(id).second) name.id = id;
        }
    }
}

}  // namespace

std::vector<LabelName> segment_names(const KeyValues& keys, std::int64_t layer, bool has_layers) {
    std::vector<LabelName> names;
    for (std::size_t index = 0; keys.contains(fmt::format("Segment{}_ID", index)); ++index) {
        const auto field = [&](const char* name, const std::string& otherwise) {
            const auto found = keys.find(fmt::format("Segment{}_{}", index, name));
            return found != keys.end() ? found->second : otherwise;
        };
        // Older files have one layer for each segment, and no label values.
        const std::string usual_layer = std::to_string(has_layers || field("LabelValue", "").empty() ? index : 0);
        const double label = parse_number(field("LabelValue", "1")).value_or(0);
        if (parse_number(field("Layer", usual_layer)) != static_cast<double>(layer) || label < 1 || label > UINT32_MAX)
            continue;
        LabelName& name =
            names.emplace_back(LabelName{static_cast<std::uint32_t>(label), field("Name", field("ID", ""))});
        name.colour = label_colour(name.label);
        name.id = field("ID", "");
        read_tags(field("Tags", ""), name);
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

std::string segment_keys(const std::vector<SegmentLayer>& layers) {
    std::vector<std::pair<std::size_t, LabelName>> segments;
    for (std::size_t layer = 0; layer < layers.size(); ++layer) {
        for (LabelName& name : segments_of(layers[layer])) segments.emplace_back(layer, std::move(name));
    }
    if (segments.size() > most_segments)
        throw Error("A .seg.nrrd file takes at most {} segments, not {}; use .nrrd.", most_segments, segments.size());
    complete_ids(segments);
    std::vector<std::string> extents(layers.size());
    std::ranges::transform(layers, extents.begin(), extent_of);
    std::string text =
        "Segmentation_MasterRepresentation:=Binary labelmap\n"
        "Segmentation_ContainedRepresentationNames:=Binary labelmap|\n"
        "Segmentation_ReferenceImageExtentOffset:=0 0 0\n";
    std::size_t index = 0;
    for (const auto& [layer, name] : segments) {
        text += fmt::format(
            "Segment{0}_ID:={1}\nSegment{0}_Name:={2}\nSegment{0}_Color:={3}\nSegment{0}_Layer:={4}\n"
            "Segment{0}_LabelValue:={5}\nSegment{0}_Extent:={6}\n",
            index, escaped(name.id), escaped(shortened(name.name)), fmt::join(name.colour, " "), layer, name.label,
            extents[layer]);
        if (const std::string tags = tags_to_write(name); !tags.empty())
            text += fmt::format("Segment{}_Tags:={}\n", index, escaped(tags));
        ++index;
    }
    if (text.size() > most_key_bytes)
        throw Error("The names and tags of the segments take {}, which is too much for a .seg.nrrd file; use .nrrd.",
                    describe_bytes(std::ssize(text)));
    return text;
}

}  // namespace voxwright
