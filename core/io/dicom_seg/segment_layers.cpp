#include "core/io/dicom_seg/segment_layers.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

namespace voxwright::seg {

namespace {

constexpr std::int64_t most_runs = 1 << 25;
constexpr std::size_t most_layers = 1000;

class Layer {
public:
    [[nodiscard]] const std::vector<LabelName>& names() const { return names_; }

    [[nodiscard]] bool has_room_for(const Segment& segment) const {
        return !labels_.contains(segment.name.label) &&
               std::ranges::none_of(segment.runs, [&](const Run& run) { return overlaps(run); });
    }

    /// The runs must be normalised.
    void add(const Segment& segment) {
        names_.push_back(segment.name);
        labels_.insert(segment.name.label);
        for (auto run = segment.runs.begin(); run != segment.runs.end();) {
            const std::uint32_t z = run->slice;
            std::vector<Labelled>& slice = slices_[z];
            const auto before = std::ssize(slice);
            for (; run != segment.runs.end() && run->slice == z; ++run)
                slice.push_back({run->begin, run->end, segment.name.label});
            std::ranges::inplace_merge(slice, slice.begin() + before, {}, &Labelled::begin);
        }
    }

    template <typename T>
    void draw(std::int64_t z, std::span<T> voxels) const {
        std::ranges::fill(voxels, T{0});
        const auto slice = slices_.find(z);
        if (slice == slices_.end()) return;
        for (const Labelled& run : slice->second)
            std::ranges::fill(voxels.subspan(run.begin, run.end - run.begin), static_cast<T>(run.label));
    }

private:
    struct Labelled {
        std::uint32_t begin;
        std::uint32_t end;
        std::uint32_t label;
    };

    [[nodiscard]] bool overlaps(const Run& run) const {
        const auto slice = slices_.find(run.slice);
        if (slice == slices_.end()) return false;
        const auto next = std::ranges::upper_bound(slice->second, run.begin, {}, &Labelled::end);
        return next != slice->second.end() && next->begin < run.end;
    }

    std::vector<LabelName> names_;
    std::set<std::uint32_t> labels_;
    std::map<std::int64_t, std::vector<Labelled>> slices_;
};

class LayerReader final : public Reader {
public:
    LayerReader(Header header, Layer layer, Choices choices)
        : header_(std::move(header)), layer_(std::move(layer)), choices_(std::move(choices)) {}

    [[nodiscard]] const Header& header() const override { return header_; }
    [[nodiscard]] Choices choices() const override { return choices_; }

    void read(std::int64_t first, std::span<std::byte> slices) override {
        for (; !slices.empty(); slices = slices.subspan(header_.slice_bytes())) {
            with_type(header_.type, [&]<typename T>(T) {
                layer_.draw(first++, writable_voxels_in<T>(slices.first(header_.slice_bytes())));
            });
        }
    }

private:
    Header header_;
    Layer layer_;
    Choices choices_;
};

std::uint32_t highest_label(const std::vector<Segment>& segments) {
    std::uint32_t highest = 0;
    for (const Segment& segment : segments) highest = std::max(highest, segment.name.label);
    return highest;
}

}  // namespace

void RunBudget::spend(std::int64_t runs) {
    spent_ += runs;
    if (spent_ > most_runs)
        throw Error("its segments are too fragmented: they have more than {} runs of voxels", most_runs);
}

void check_slice_size(const Grid& grid) {
    if (grid.size[0] * grid.size[1] > UINT32_MAX) throw Error("a slice has more than {} voxels", UINT32_MAX);
}

void normalise(std::vector<Run>& runs) {
    if (!std::ranges::is_sorted(runs)) std::ranges::sort(runs);
    std::size_t kept = 0;
    for (const Run& run : runs) {
        if (kept > 0 && runs[kept - 1].slice == run.slice && runs[kept - 1].end >= run.begin) {
            runs[kept - 1].end = std::max(runs[kept - 1].end, run.end);
        } else {
            runs[kept++] = run;
        }
    }
    runs.resize(kept);
}

std::vector<std::string> number_unlabelled(std::vector<Segment>& segments) {
    std::uint32_t highest = highest_label(segments);
    std::vector<std::string> names;
    const auto has_label = [](const Segment& segment) { return segment.name.label != 0; };
    for (Segment& segment :
         std::span(std::stable_partition(segments.begin(), segments.end(), has_label), segments.end())) {
        segment.name.label = ++highest;
        names.push_back(segment.name.name);
    }
    return names;
}

std::string list_names(const std::vector<std::string>& names) {
    const std::size_t listed = std::min<std::size_t>(names.size(), 10);
    const std::string text = fmt::format("'{}'", fmt::join(std::span(names).first(listed), "', '"));
    return listed < names.size() ? fmt::format("{} and {} more", text, names.size() - listed) : text;
}

std::unique_ptr<Reader> read_in_layers(Header header, std::vector<Segment> segments, const OpenOptions& options,
                                       const Progress& progress) {
    std::vector<Layer> layers(1);
    for (Segment& segment : segments) {
        progress.check();
        normalise(segment.runs);
        auto layer = std::ranges::find_if(layers, [&](const Layer& own) { return own.has_room_for(segment); });
        if (layer == layers.end()) layer = layers.emplace(layers.end());
        if (layers.size() > most_layers) throw Error("its segments overlap in more than {} layers", most_layers);
        layer->add(segment);
        segment.runs = std::vector<Run>();
    }
    const Choices choices{.channels = std::ssize(layers), .has_layers = true};
    choices.take(options, header.warnings);
    Layer& layer = layers.at(options.channel.value_or(0));

    // All layers have one type, so that they can be written together.
    const std::uint32_t highest = highest_label(segments);
    header.type = highest <= UINT8_MAX ? VoxelType::uint8 : VoxelType::uint16;
    if (highest > UINT16_MAX) header.type = VoxelType::uint32;
    header.kind = Kind::labels;
    header.states_kind = true;
    header.names = layer.names();
    return std::make_unique<LayerReader>(std::move(header), std::move(layer), choices);
}

}  // namespace voxwright::seg
