#include "core/io/layered_reader.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/io/formats.hpp"
#include "core/io/label_slices.hpp"
#include "core/io/nrrd/segments.hpp"
#include "core/io/part_name.hpp"

namespace voxwright {

namespace {

/// Each layer keeps its file open.
constexpr std::int64_t most_open_layers = 256;

class RenumberedReader final : public ForwardingReader {
public:
    RenumberedReader(std::shared_ptr<Reader> labels, Renumbering numbers, Header header)
        : ForwardingReader(std::move(labels)), numbers_(std::move(numbers)), header_(std::move(header)) {
        for (LabelName& name : header_.names) name.label = number_of(name.label);
    }

    [[nodiscard]] const Header& header() const override { return header_; }

    void read(std::int64_t first, std::span<std::byte> slices) override {
        if (numbers_.empty() && header_.type == inner().header().type) return inner().read(first, slices);
        LabelSlice slice;
        for (; !slices.empty(); slices = slices.subspan(header_.slice_bytes())) {
            slice.read(inner(), first++);
            for_each_run(slice.labels, [&](std::size_t start, std::size_t length, std::uint32_t label) {
                std::ranges::fill(std::span(slice.labels).subspan(start, length), number_of(label));
            });
            store_labels(slice.labels, header_.type, slices);
        }
    }

private:
    [[nodiscard]] std::uint32_t number_of(std::uint32_t label) const {
        const auto found = numbers_.find(label);
        return found != numbers_.end() ? found->second : label;
    }

    Renumbering numbers_;
    Header header_;
};

struct StoredSegment {
    std::uint32_t layer = 0;
    std::uint32_t label = 0;
};

struct LayerCounts {
    /// The voxels of each label that occurs or has a name, for each layer.
    std::vector<std::map<std::uint32_t, std::int64_t>> voxels;
    std::int64_t covered = 0;
    /// The first two segments that were found to overlap, if any do.
    std::vector<StoredSegment> overlap;
};

struct LayerRun {
    LabelRun run;
    std::uint32_t layer = 0;
};

/// Adds the voxels that the runs of one slice cover, and notes the first overlap.
void count_cover(std::vector<LayerRun>& runs, LayerCounts& counts) {
    std::ranges::stable_sort(runs, {}, [](const LayerRun& own) { return own.run.start; });
    LayerRun furthest;
    for (const LayerRun& own : runs) {
        if (own.run.start < furthest.run.end && counts.overlap.empty()) {
            counts.overlap = {{furthest.layer, furthest.run.label}, {own.layer, own.run.label}};
            std::ranges::sort(counts.overlap, {}, &StoredSegment::layer);
        }
        if (own.run.end <= furthest.run.end) continue;
        counts.covered += static_cast<std::int64_t>(own.run.end - std::max(own.run.start, furthest.run.end));
        furthest = own;
    }
}

LayerCounts count_layers(const std::vector<std::shared_ptr<Reader>>& layers, const Progress& progress) {
    LayerCounts counts;
    for (const auto& layer : layers) {
        auto& own = counts.voxels.emplace_back();
        for (const LabelName& name : layer->header().names) own[name.label] = 0;
    }
    const Index3& size = layers.front()->header().grid.size;
    LabelSlice slice;
    std::vector<LayerRun> runs;
    for (std::int64_t z = 0; z < size[2]; ++z) {
        progress.advance(static_cast<double>(z) / static_cast<double>(size[2]));
        runs.clear();
        for (std::uint32_t layer = 0; layer < layers.size(); ++layer) {
            for (const LabelRun& run : slice.read_runs(*layers[layer], z)) {
                counts.voxels[layer][run.label] += static_cast<std::int64_t>(run.end - run.start);
                runs.push_back({run, layer});
            }
        }
        count_cover(runs, counts);
    }
    return counts;
}

VoxelType type_of_labels(VoxelType stored, std::uint32_t highest) {
    for (const VoxelType type : {stored, VoxelType::uint16}) {
        if (type != VoxelType::float32 && highest <= highest_value(type)) return type;
    }
    return VoxelType::uint32;
}

/// Lists the first few.
std::string list_of_segments(const std::vector<std::string>& all) {
    constexpr std::size_t most_listed = 8;
    const std::string listed =
        fmt::format("{}", fmt::join(std::span(all).first(std::min(all.size(), most_listed)), ", "));
    return all.size() > most_listed ? fmt::format("{} and {} more", listed, all.size() - most_listed) : listed;
}

void add_renumbering_warning(const std::vector<std::shared_ptr<Reader>>& layers,
                             const std::vector<Renumbering>& numbers, Warnings& warnings) {
    std::vector<std::string> changes;
    for (std::size_t layer = 0; layer < layers.size(); ++layer) {
        for (const auto& [stored, label] : numbers[layer])
            changes.push_back(fmt::format("'{}' is {}", name_of_label(layers[layer]->header(), stored).name, label));
    }
    if (changes.empty()) return;
    warnings.emplace_back(fmt::format("Labels repeat between the {} layers, so in steps, tables and meshes {}.",
                                      layers.size(), list_of_segments(changes)));
}

Warning overlap_warning(const std::string& overlap) {
    return fmt::format("Segments overlap, such as {}; where just one can be shown or used, it is the smallest.",
                       overlap);
}

}  // namespace

std::vector<Renumbering> distinct_labels(const std::vector<std::set<std::uint32_t>>& layers) {
    std::uint32_t highest = 0;
    for (const auto& labels : layers) highest = std::max(highest, labels.empty() ? 0 : *labels.rbegin());
    std::set<std::uint32_t> taken;
    std::vector<Renumbering> numbers;
    for (const auto& labels : layers) {
        Renumbering& own = numbers.emplace_back();
        for (const std::uint32_t label : labels) {
            if (taken.insert(label).second) continue;
            if (highest == UINT32_MAX) throw Error("its labels repeat between layers, and no higher label is free");
            own[label] = ++highest;
        }
    }
    return numbers;
}

std::shared_ptr<Reader> renumbered(std::shared_ptr<Reader> labels, const Renumbering& numbers, VoxelType type) {
    Header header = labels->header();
    header.type = type;
    return std::make_shared<RenumberedReader>(std::move(labels), numbers, std::move(header));
}

LayeredReader::LayeredReader(const std::vector<std::shared_ptr<Reader>>& layers, const Progress& progress)
    : ForwardingReader(layers.at(0)), header_(layers.front()->header()) {
    if (std::ranges::any_of(layers, [&](const auto& layer) { return layer->header().grid != header_.grid; }))
        throw Error("its layers lie on different grids");
    const bool is_mask = std::ranges::all_of(
        layers, [](const auto& layer) { return layer->header().kind == Kind::mask && layer->header().names.empty(); });
    const LayerCounts counts = count_layers(layers, progress);
    covered_voxels_ = counts.covered;

    std::vector<std::set<std::uint32_t>> labels(layers.size());
    for (std::size_t layer = 0; layer < layers.size(); ++layer) {
        for (const auto& [label, voxels] : counts.voxels[layer]) labels[layer].insert(label);
    }
    const std::vector<Renumbering> numbers = distinct_labels(labels);
    for (std::size_t layer = 0; layer < layers.size(); ++layer) {
        for (const auto& [label, voxels] : counts.voxels[layer])
            segments_[numbers[layer].contains(label) ? numbers[layer].at(label) : label] = {layer, label, voxels};
    }

    header_.kind = Kind::labels;
    header_.type = type_of_labels(header_.type, segments_.empty() ? 0 : segments_.rbegin()->first);
    header_.names.clear();
    add_renumbering_warning(layers, numbers, header_.warnings);
    for (std::size_t layer = 0; layer < layers.size(); ++layer) {
        Header own = header_;
        own.names = layers[layer]->header().names;
        layers_.push_back(std::make_shared<RenumberedReader>(layers[layer], numbers[layer], std::move(own)));
    }
    for (const auto& layer : layers_) std::ranges::copy(layer->header().names, std::back_inserter(header_.names));

    if (is_mask) {
        header_ = layers.front()->header();
    } else if (!counts.overlap.empty()) {
        const auto name = [&](const StoredSegment& segment) {
            return name_of_label(layers[segment.layer]->header(), segment.label).name;
        };
        overlap_ = fmt::format("'{}' and '{}'", name(counts.overlap.front()), name(counts.overlap.back()));
        header_.warnings.push_back(overlap_warning(overlap_));
    }
}

void LayeredReader::read(std::int64_t first, std::span<std::byte> slices) {
    LabelSlice slice;
    std::vector<std::uint32_t> merged;
    // The size of the segment that holds each voxel so far.
    std::vector<std::int64_t> sizes;
    for (; !slices.empty(); slices = slices.subspan(header_.slice_bytes()), ++first) {
        merged.assign(header_.grid.size[0] * header_.grid.size[1], 0);
        sizes.assign(merged.size(), INT64_MAX);
        for (const auto& layer : layers_) {
            slice.read(*layer, first);
            for_each_run(slice.labels, [&](std::size_t start, std::size_t length, std::uint32_t label) {
                const auto segment = segments_.find(label);
                const std::int64_t size = segment != segments_.end() ? segment->second.voxels : 0;
                for (std::size_t i = start; i < start + length; ++i) {
                    if (size > sizes[i]) continue;
                    sizes[i] = size;
                    merged[i] = header_.kind == Kind::mask ? 1 : label;
                }
            });
        }
        store_labels(merged, header_.type, slices);
    }
}

Warnings LayeredReader::overlap_warnings(const Progress& progress) {
    if (overlap_.empty()) return {};
    std::set<std::uint32_t> shown;
    LabelSlice slice;
    for (std::int64_t z = 0; z < header_.grid.size[2]; ++z) {
        progress.check();
        slice.read(*this, z);
        for_each_run(slice.labels, [&](std::size_t, std::size_t, std::uint32_t label) { shown.insert(label); });
    }
    std::vector<std::string> hidden;
    for (const auto& [label, segment] : segments_) {
        if (segment.voxels == 0 || shown.contains(label)) continue;
        hidden.push_back(fmt::format("'{}' (@layer={})", name_of_label(header_, label).name, segment.layer));
    }
    Warnings warnings{overlap_warning(overlap_)};
    if (!hidden.empty())
        warnings.emplace_back(
            fmt::format("Left out, since other segments cover all of it: {}.", list_of_segments(hidden)));
    return warnings;
}

bool leaves_out_layers(const Choices& choices, const OpenOptions& options) {
    return choices.has_layers && choices.channels > 1 && !options.channel;
}

std::shared_ptr<Reader> open_all_layers(const Path& name, const Progress& progress, OpenOptions options) {
    const Path path = split_part_name(name, options);
    std::shared_ptr<Reader> first = open_volume(path, progress, options);
    const Choices choices = first->choices();
    if (!leaves_out_layers(choices, options)) return first;
    first.reset();
    return naming_failure("read", path, [&] {
        if (choices.channels > most_open_layers) {
            throw Error("it has {} layers, and at most {} are read together; pick one with @layer=N after its name",
                        choices.channels, most_open_layers);
        }
        std::vector<std::shared_ptr<Reader>> layers;
        for (std::int64_t layer = 0; layer < choices.channels; ++layer) {
            options.channel = layer;
            layers.push_back(open_volume(path, {.should_stop = progress.should_stop}, options));
        }
        return std::make_shared<LayeredReader>(layers, progress);
    });
}

}  // namespace voxwright
