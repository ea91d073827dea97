#include "classify/features/feature_slabs.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/compute/gaussian_taps.hpp"
#include "core/compute/reduce.hpp"
#include "core/hounsfield.hpp"

namespace voxwright {

namespace {

using Float3 = std::array<float, 3>;

/// The `Setting` of features.cl.
struct Setting {
    std::array<Float3, 3> steps, inverse;
    Float3 origin;
    std::array<std::array<Float3, 2>, FeatureSet::most_anchored_classes> anchors;
    std::int32_t anchor_count;
    std::array<std::int32_t, 3> first;
    std::array<FeatureOrders, 1 + FeatureSet::most_further> orders;
    std::int32_t first_slice, depth;
    float gain;
    std::int32_t first_of_further;
    std::array<float, FeatureSet::most_further> sharpness;
    std::int32_t has_tensor;
};

/// For the float32 copies of a slab or tile.
constexpr std::int64_t tile_budget = 640 << 20;
constexpr std::int64_t slabs_per_further = 1 + FeatureSet::scale_count;

/// Stores a volume as the slab `place` of `FeatureSlab::further`. `sample` may be null.
void store_further(Device& device, const char* kernel, const Block& values, const Block* sample, float gain,
                   std::int64_t place, const Buffer& further) {
    const std::int64_t lanes = lanes_for(device, VoxelType::float32);
    const std::int64_t vectors = values.padded_voxels() / lanes;
    device.launch_each(Program{{"classify/further.cl"}}
                           .define("INPUT", values.type)
                           .define("LANES", lanes)
                           .round_correctly(device.info()),
                       kernel, vectors,
                       {values.buffer, sample != nullptr ? sample->buffer : values.buffer, sample != nullptr ? 1 : 0,
                        gain, vectors, place * vectors, further});
}

Float3 as_floats(const Vector3& vector) {
    return {static_cast<float>(vector[0]), static_cast<float>(vector[1]), static_cast<float>(vector[2])};
}

}  // namespace

FeatureMaker::FeatureMaker(const FeatureSet& features, const Grid& grid, UsedFeatures used)
    : features_(features),
      grid_(grid),
      orders_(std::move(used.orders)),
      has_texture_(used.has_texture),
      tensor_(features.scales[FeatureSet::texture_scale], grid) {
    orders_.resize(1 + features.further.size(), {2, 2, 2, 2});
    for (const double scale : features.scales) {
        const auto sigma = [&](int axis) { return std::min(scale / grid.spacing[axis], 63.0); };
        filters_.push_back(SeparableFilter::weighted_sum(gaussian_taps({sigma(0), sigma(1), sigma(2)})));
    }
}

Index3 FeatureMaker::halo() const {
    Index3 halo = has_texture_ ? tensor_.halo() : Index3{};
    for (int scale = 0; scale < FeatureSet::scale_count; ++scale) {
        const bool is_used = std::ranges::any_of(orders_, [&](const FeatureOrders& own) { return own.at(scale) >= 0; });
        for (int axis = 0; axis < 3 && is_used; ++axis)
            halo[axis] = std::max(halo[axis], filters_[scale].radius()[axis] + 1);
    }
    return halo;
}

Program FeatureMaker::program(const Device& device, VoxelType input) const {
    return Program{{"common/shifts.cl", "common/hessian.cl", "classify/features.cl"}}
        .define("INPUT", input)
        .define("LANES", lanes_for(device, VoxelType::float32))
        .define("FURTHER", std::ssize(features_.further))
        .round_correctly(device.info());
}

std::int64_t FeatureMaker::slab_depth(const Index3& size, std::int64_t copies) {
    const std::int64_t most =
        std::max<std::int64_t>(tile_budget / copies / block_bytes(VoxelType::float32, {size[0], size[1], 1}), 4);
    return divide_up(size[2], divide_up(size[2], most));
}

Index3 FeatureMaker::tile_for(const Index3& size, std::int64_t copies) {
    constexpr std::int64_t ample_depth = 24;
    const std::int64_t rows = tile_budget / copies / block_bytes(VoxelType::float32, {size[0], 1, 1});
    const std::int64_t depth = std::min(ample_depth, size[2]);
    if (rows >= depth * size[1]) return {size[0], size[1], slab_depth(size, copies)};
    // With its halo on all sides, a band takes up to twice its own size.
    return {size[0], divide_up(size[1], divide_up(size[1], std::max(rows / depth / 3, ample_depth))), depth};
}

std::int64_t FeatureMaker::copies() const {
    const std::int64_t further = std::ssize(features_.further);
    return FeatureSet::scale_count + 1 + (further > 0 ? slabs_per_further * further + 3 : 0) +
           (has_texture_ ? StructureTensor::components + 4 : 0);
}

std::int64_t FeatureMaker::tile_bytes(const Device& device, const Index3& size, const Index3& tile) const {
    const auto bytes_with = [&](const Index3& margin) {
        return round_up(block_bytes(VoxelType::float32, {size[0], std::min(tile[1] + 2 * margin[1], size[1]),
                                                         std::min(tile[2] + 2 * margin[2], size[2])}),
                        256);
    };
    const auto with_derivatives = [](const Index3& margin) { return Index3{0, margin[1] + 1, margin[2] + 1}; };
    const std::int64_t workspace = filters_.back().scratch_bytes(device, VoxelType::float32, {size[0], size[1], 1});
    // A band is smoothed from a copy that has the halo, and so is each product of the tensor.
    return copies() * bytes_with({1, 1, 1}) + workspace +
           (tile[1] < size[1] ? 2 * bytes_with(with_derivatives(halo())) : 0) +
           (has_texture_ ? 2 * bytes_with(with_derivatives(tensor_.halo())) : 0);
}

std::int64_t FeatureMaker::gather_bytes(const Device& device, const Index3& size) const {
    Index3 tile = tile_for(size, copies());
    // The box around some strokes is copied like a band.
    tile[1] = std::min(tile[1], size[1] - 1);
    return tile_bytes(device, size, tile);
}

void FeatureMaker::smooth_all(Device& device, const Block& input, float gain, std::span<const FurtherBlock> further,
                              const Box& box, const Smoother& smooth, FeatureSlab& slab) const {
    for (int scale = 0; scale < FeatureSet::scale_count; ++scale)
        slab.smoothed.at(scale) = orders_.front().at(scale) < 0 ? slab.smoothed.front() : smooth(input, scale);
    const std::int64_t bytes = block_bytes(VoxelType::float32, box.size);
    const std::int64_t of_further = slabs_per_further * std::ssize(further);
    const std::int64_t slabs = of_further + (has_texture_ ? StructureTensor::components : 0);
    // The kernels need some buffer, even if they read none.
    slab.further = slabs == 0 ? slab.smoothed.front().buffer : device.allocate(slabs * bytes);
    if (has_texture_) tensor_.fill(device, input, gain, box, slab.further, of_further * bytes);
    for (std::int64_t i = 0; i < std::ssize(further); ++i) {
        const FurtherBlock& own = further[i];
        const Block* sample = own.sample ? &*own.sample : nullptr;
        const auto store = [&](const char* kernel, std::int64_t place, const std::function<Block(const Block&)>& make) {
            const Block flags = sample != nullptr ? make(*sample) : Block();
            store_further(device, kernel, make(own.values), sample != nullptr ? &flags : nullptr, own.gain,
                          slabs_per_further * i + place, slab.further);
        };
        store("store_values", 0, [&](const Block& volume) { return part_of(device, volume, box); });
        for (int scale = 0; scale < FeatureSet::scale_count; ++scale) {
            if (orders_.at(1 + i).at(scale) >= 0)
                store("store_smoothed", 1 + scale, [&](const Block& volume) { return smooth(volume, scale); });
        }
    }
}

FeatureSlab FeatureMaker::make_slab(Device& device, const Block& input, float gain, std::int64_t first,
                                    std::int64_t count, std::span<const FurtherBlock> further) const {
    const Index3& size = input.size();
    // All slabs have the same depth, so that they can reuse each other's buffers.
    const std::int64_t depth = std::min(count + 2, size[2]);
    FeatureSlab slab{.first_slice = std::clamp<std::int64_t>(first - 1, 0, size[2] - depth)};
    Box box{input.box.origin, {size[0], size[1], depth}};
    box.origin[2] += slab.first_slice;
    const auto smooth = [&](const Block& volume, int scale) {
        Block smoothed = allocate_block(device, VoxelType::float32, {.size = box.size});
        filters_[scale].apply_to_slices(device, volume, slab.first_slice, smoothed);
        return smoothed;
    };
    smooth_all(device, input, gain, further, box, smooth, slab);
    slab.setting = upload_setting(device, input.box.origin, {slab.first_slice, depth}, gain);
    return slab;
}

FeatureSlab FeatureMaker::make_part(Device& device, const Block& input, float gain, const Box& box,
                                    std::span<const FurtherBlock> further) const {
    FeatureSlab part{.setting = upload_setting(device, box.origin, {0, box.size[2]}, gain)};
    const auto smooth = [&](const Block& volume, int scale) {
        const Block around = part_of(device, volume, widened(box, filters_[scale].radius(), volume.box));
        return smoothed_within(device, filters_[scale], around, box);
    };
    smooth_all(device, input, gain, further, box, smooth, part);
    return part;
}

Buffer FeatureMaker::upload_setting(Device& device, const Index3& origin, const Slices& slab, float gain) const {
    Setting setting{.inverse = index_rates(grid_),
                    .origin = as_floats(grid_.origin),
                    .anchor_count = narrow(std::ssize(features_.anchors)),
                    .first_slice = narrow(slab.first),
                    .depth = narrow(slab.count),
                    .gain = gain,
                    .first_of_further = features_.own_count(),
                    .has_tensor = has_texture_ ? 1 : 0};
    for (std::size_t i = 0; i < orders_.size(); ++i) setting.orders.at(i) = orders_[i];
    for (std::size_t i = 0; i < features_.further.size(); ++i)
        setting.sharpness.at(i) = 1 / features_.further[i].edge_contrast;
    for (int axis = 0; axis < 3; ++axis) {
        setting.steps.at(axis) = as_floats(grid_.steps()[axis]);
        setting.first.at(axis) = narrow(origin[axis]);
    }
    for (std::size_t i = 0; i < features_.anchors.size(); ++i) {
        setting.anchors.at(i) = {as_floats(features_.anchors[i][0]), as_floats(features_.anchors[i][1])};
    }
    return device.upload(std::vector{setting});
}

std::vector<float> FeatureMaker::gather_near(Device& device, const Block& input, float gain,
                                             std::span<const Index3> voxels,
                                             std::span<const FurtherBlock> further) const {
    Box around;
    for (int axis = 0; axis < 3; ++axis) {
        const auto [low, high] = std::ranges::minmax(voxels, {}, [&](const Index3& voxel) { return voxel[axis]; });
        around.origin[axis] = input.box.origin[axis] + low[axis];
        around.size[axis] = high[axis] + 1 - low[axis];
    }
    const Box box = widened(around, {1, 1, 1}, input.box);
    std::vector<std::array<std::int32_t, 4>> in_block;
    std::vector<std::array<std::int32_t, 4>> in_box;
    for (Index3 voxel : voxels) {
        in_block.push_back(as_int4(voxel));
        for (int axis = 0; axis < 3; ++axis) voxel[axis] += input.box.origin[axis] - box.origin[axis];
        in_box.push_back(as_int4(voxel));
    }
    const FeatureSlab slab = make_part(device, input, gain, box, further);
    const Block part = part_of(device, input, box);
    const std::int64_t count = std::ssize(voxels);
    const std::int32_t wanted = features_.count();
    const Buffer tensors = tensor_.at_places(device, input, gain, device.upload(in_block), count);
    const Buffer gathered = device.allocate(4 * count * wanted);
    device.launch_each(
        program(device, input.type), "gather_features", count,
        {part.buffer, part.shape(), slab.smoothed[0].buffer, slab.smoothed[1].buffer, slab.smoothed[2].buffer,
         slab.smoothed[3].buffer, slab.further, slab.setting, device.upload(in_box), tensors, count, wanted, gathered});
    return device.download<float>(gathered, count * wanted);
}

Samples FeatureMaker::gather(Device& device, const Block& input, float gain, const Painted& painted,
                             std::span<const FurtherBlock> further) const {
    const Index3 tile = tile_for(input.size(), copies());
    Samples samples{static_cast<std::size_t>(features_.count())};
    struct Group {
        std::vector<Index3> voxels;
        std::vector<std::size_t> samples;
    };
    std::map<std::array<std::int64_t, 2>, Group> by_tile;
    for (const auto [offset, label] : painted) {
        const Index3 voxel = voxel_at(offset, input.size());
        Group& group = by_tile[{voxel[2] / tile[2], voxel[1] / tile[1]}];
        group.voxels.push_back(voxel);
        group.samples.push_back(samples.size());
        samples.labels.push_back(label);
    }
    samples.values.resize(samples.size() * samples.features);
    for (const auto& [place, group] : by_tile) {
        const std::vector<float> values = gather_near(device, input, gain, group.voxels, further);
        for (std::size_t i = 0; i < group.samples.size(); ++i)
            std::copy_n(&values[i * samples.features], samples.features,
                        &samples.values[group.samples[i] * samples.features]);
    }
    return samples;
}

bool is_ct(const Slabs& scan) {
    return looks_like_hounsfield(display_histogram(scan));
}

float gain_for(const Slabs& scan, const FeatureSet& features) {
    if (!features.normalises()) return 1;
    if (features.normalisation == FeatureSet::Normalisation::levels)
        return static_cast<float>(gain_to_match(features.levels, fine_histogram(scan)));
    // The models that use the brightness learnt it with the padding.
    Slabs padded = scan;
    padded.clear_sample();
    const Histogram histogram = fine_histogram(padded);
    const auto mean_from = [&](double least) {
        double sum = 0;
        double count = 0;
        for (std::size_t bin = 0; bin < histogram.counts.size(); ++bin) {
            const double magnitude = std::abs(histogram.edge(bin) + histogram.edge(bin + 1)) / 2;
            const double counted = magnitude >= least ? histogram.counts[bin] : 0;
            sum += counted * magnitude;
            count += counted;
        }
        return sum / count;
    };
    const double brightness = mean_from(mean_from(0) * (1 - 1e-9));
    return brightness > 1e-30 ? static_cast<float>(1 / brightness) : 1;
}

}  // namespace voxwright
