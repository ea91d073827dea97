#include "classify/features/feature_slabs.hpp"

#include <algorithm>
#include <cmath>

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
    FeatureOrders orders;
    std::int32_t first_slice;
    float gain;
};

Float3 as_floats(const Vector3& vector) {
    return {static_cast<float>(vector[0]), static_cast<float>(vector[1]), static_cast<float>(vector[2])};
}

}  // namespace

FeatureMaker::FeatureMaker(const FeatureSet& features, const Grid& grid, const FeatureOrders& orders)
    : features_(features), grid_(grid), orders_(orders) {
    for (const double scale : features.scales) {
        const auto sigma = [&](int axis) { return std::min(scale / grid.spacing[axis], 63.0); };
        filters_.push_back(SeparableFilter::weighted_sum(gaussian_taps({sigma(0), sigma(1), sigma(2)})));
    }
}

Index3 FeatureMaker::halo() const {
    Index3 halo{};
    for (int scale = 0; scale < FeatureSet::scale_count; ++scale) {
        for (int axis = 0; axis < 3 && orders_.at(scale) >= 0; ++axis)
            halo[axis] = std::max(halo[axis], filters_[scale].radius()[axis] + 1);
    }
    return halo;
}

Program FeatureMaker::program(const Device& device, VoxelType input) {
    return Program{{"classify/shifts.cl", "classify/features.cl"}}
        .define("INPUT", input)
        .define("LANES", lanes_for(device, VoxelType::float32))
        .round_correctly(device.info());
}

std::int64_t FeatureMaker::slab_depth(const Index3& size, std::int64_t copies) {
    constexpr std::int64_t budget = 640 << 20;
    const std::int64_t most =
        std::max<std::int64_t>(budget / copies / block_bytes(VoxelType::float32, {size[0], size[1], 1}), 4);
    return divide_up(size[2], divide_up(size[2], most));
}

std::int64_t FeatureMaker::slab_bytes(const Device& device, const Index3& size, std::int64_t count) const {
    const Index3 slab{size[0], size[1], std::min(count + 2, size[2])};
    const std::int64_t workspace = filters_.back().scratch_bytes(device, VoxelType::float32, {size[0], size[1], 1});
    return (FeatureSet::scale_count + 1) * round_up(block_bytes(VoxelType::float32, slab), 256) + workspace;
}

FeatureSlab FeatureMaker::make_slab(Device& device, const Block& input, float gain, std::int64_t first,
                                    std::int64_t count) const {
    const Index3& size = input.size();
    // All slabs have the same depth, so that they can reuse each other's buffers.
    const std::int64_t depth = std::min(count + 2, size[2]);
    FeatureSlab slab{.first_slice = std::clamp<std::int64_t>(first - 1, 0, size[2] - depth)};
    for (int scale = 0; scale < FeatureSet::scale_count; ++scale) {
        Block& smoothed = slab.smoothed.at(scale) = slab.smoothed.front();
        if (orders_.at(scale) < 0) continue;
        smoothed = allocate_block(device, VoxelType::float32, {.size = {size[0], size[1], depth}});
        filters_[scale].apply_to_slices(device, input, slab.first_slice, smoothed);
    }

    slab.setting = upload_setting(device, input.box.origin, slab.first_slice, gain);
    return slab;
}

FeatureSlab FeatureMaker::make_part(Device& device, const Block& input, float gain, const Box& box) const {
    FeatureSlab part{.setting = upload_setting(device, box.origin, 0, gain)};
    for (int scale = 0; scale < FeatureSet::scale_count; ++scale) {
        part.smoothed.at(scale) = part.smoothed.front();
        if (orders_.at(scale) < 0) continue;
        const Block around = part_of(device, input, widened(box, filters_[scale].radius(), input.box));
        const Block smoothed = allocate_block(device, VoxelType::float32,
                                              {{around.box.origin[0], around.box.origin[1], box.origin[2]},
                                               {around.size()[0], around.size()[1], box.size[2]}});
        filters_[scale].apply_to_slices(device, around, box.origin[2] - around.box.origin[2], smoothed);
        part.smoothed.at(scale) = part_of(device, smoothed, box);
    }
    return part;
}

Buffer FeatureMaker::upload_setting(Device& device, const Index3& origin, std::int64_t first_slice, float gain) const {
    Setting setting{.origin = as_floats(grid_.origin),
                    .anchor_count = narrow(std::ssize(features_.anchors)),
                    .orders = orders_,
                    .first_slice = narrow(first_slice),
                    .gain = gain};
    Grid from_zero = grid_;
    from_zero.origin = {};
    for (int axis = 0; axis < 3; ++axis) {
        Vector3 unit{};
        unit[axis] = 1;
        const Float3 rates = as_floats(from_zero.index_of(unit));
        for (int index = 0; index < 3; ++index) setting.inverse.at(index).at(axis) = rates.at(index);
        setting.steps.at(axis) = as_floats(grid_.steps()[axis]);
        setting.first.at(axis) = narrow(origin[axis]);
    }
    for (std::size_t i = 0; i < features_.anchors.size(); ++i) {
        setting.anchors.at(i) = {as_floats(features_.anchors[i][0]), as_floats(features_.anchors[i][1])};
    }
    return device.upload(std::vector{setting});
}

Samples FeatureMaker::gather(Device& device, const Block& input, float gain, const Painted& painted) const {
    const Index3& size = input.size();
    const std::int64_t depth = slab_depth(size, FeatureSet::scale_count + 1);
    const std::int32_t wanted = features_.count();
    Samples samples{static_cast<std::size_t>(wanted)};
    const std::vector<PaintedVoxel> voxels = painted.voxels();
    for (auto next = voxels.begin(); next != voxels.end();) {
        const std::int64_t first = voxel_at(next->offset, size)[2];
        std::vector<std::array<std::int32_t, 4>> places;
        for (; next != voxels.end() && voxel_at(next->offset, size)[2] < first + depth; ++next) {
            places.push_back(as_int4(voxel_at(next->offset, size)));
            samples.labels.push_back(next->label);
        }
        const FeatureSlab slab = make_slab(device, input, gain, first, places.back()[2] + 1 - first);
        const std::int64_t count = std::ssize(places);
        const Buffer gathered = device.allocate(4 * count * wanted);
        device.launch_each(
            program(device, input.type), "gather_features", count,
            {input.buffer, input.shape(), slab.smoothed[0].buffer, slab.smoothed[1].buffer, slab.smoothed[2].buffer,
             slab.smoothed[3].buffer, slab.setting, device.upload(places), count, wanted, gathered});
        std::ranges::copy(device.download<float>(gathered, count * wanted), std::back_inserter(samples.values));
    }
    return samples;
}

bool is_ct(const Slabs& scan) {
    return looks_like_hounsfield(display_histogram(scan));
}

float gain_for(const Slabs& scan, const FeatureSet& features) {
    if (!features.normalises()) return 1;
    const Histogram histogram = fine_histogram(scan);
    if (features.normalisation == FeatureSet::Normalisation::levels)
        return static_cast<float>(gain_to_match(features.levels, histogram));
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
