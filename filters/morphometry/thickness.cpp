#include "filters/morphometry/thickness.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/compute/reduce.hpp"
#include "core/compute/scan.hpp"
#include "filters/segmentation/distance_map.hpp"
#include "filters/segmentation/label_index.hpp"

namespace voxwright {

namespace {

Program thickness_program() {
    return program_over_labels({.type = VoxelType::uint32}, "morphometry/thickness.cl");
}

/// The maximal balls of a block of distances, sorted by size and place. thickness.cl tells the method.
class MaximalBalls {
public:
    MaximalBalls(Device& device, const Block& distances, const Vector3& spacing, double largest_radius)
        : device_(device), distances_(distances) {
        const auto band_of = [](double radius) {
            return std::bit_cast<std::int32_t>(static_cast<float>(radius)) >> 21;
        };
        const double voxel = glm::compMin(spacing);
        metric_ = {glm::vec4(spacing / voxel, 1 / voxel), band_of(2 * voxel), 0,
                   glm::compMax(spacing) == voxel ? 1 : 0};
        metric_.bands = std::max(band_of(largest_radius) - metric_.first_band, 0) + 1;
        std::vector<std::array<std::int32_t, 4>> bands;
        std::int64_t cells = 0;
        for (int band = 0; band < metric_.bands; ++band) {
            // There are four bands to an octave, so cells widen from radii of 32 and of 128.
            const int shift = std::clamp(2 + band / 8, 3, 5);
            const auto across = [&](int axis) { return divide_up(distances.size()[axis], 1 << shift); };
            bands.push_back({narrow(cells), narrow(across(0)), narrow(across(1)), shift});
            cells += across(0) * across(1) * across(2);
        }
        bands_ = device.upload(bands);
        ends_ = device.allocate_cleared(4 * (cells + 2));
        const auto list = [&](const Buffer& balls, std::int32_t stores) {
            launch_over_labels(device, thickness_program(), "list_balls", distances,
                               {distances.buffer, distances.shape(), metric_, bands_, ends_, stores, balls});
        };
        list(bands_, 0);
        balls_ = device.allocate(8 * (std::int64_t{exclusive_scan(device, ends_, cells + 2)} + 1));
        list(balls_, 1);
    }

    /// Gives some slices of a block the diameter of the largest ball that holds each voxel. If the distances lack those
    /// slices, voxels outside the phase get one too.
    void paint(const Block& output, const Slices& slices) const {
        const bool gpu = device_.style() == KernelStyle::gpu;
        const std::int64_t side = gpu ? 2 : 4;
        const std::int64_t tiles =
            output.pitch() / (gpu ? 4 : 16) * divide_up(output.size()[1], side) * divide_up(slices.count, side);
        const std::int64_t group_size = gpu ? 128 : 1;
        const bool has_own = distances_.slices().within(slices).count == slices.count;
        device_.launch_in_pieces(thickness_program(), "paint_balls", divide_up(tiles, group_size), group_size,
                                 (gpu ? 64 : 1024) * std::int64_t{device_.info().compute_units},
                                 {distances_.buffer, distances_.shape(), distances_.place_of(slices), has_own ? 1 : 0,
                                  metric_, bands_, ends_, balls_, output.buffer, output.place_of(slices)[0]});
    }

private:
    /// The `Metric` of thickness.cl.
    struct Metric {
        glm::vec4 scale;
        std::int32_t first_band, bands, is_cubic, unused = 0;
    };

    Device& device_;
    Block distances_;
    Metric metric_{};
    Buffer bands_, ends_, balls_;
};

void keep_thicker(const Slabs& thickness, const Slabs& other) {
    thickness.transform_with(other, thickness, {},
                             [&](const Slab&, const Block& own, const Block& second, const Block& output) {
                                 const std::int64_t vectors = own.padded_voxels() / 16;
                                 thickness.device().launch_each(thickness_program(), "keep_thicker", vectors,
                                                                {own.buffer, second.buffer, vectors, output.buffer});
                             });
}

/// Slabs with as much of `overlap` as fits, to which that is lowered.
Slabs fitted_with_overlap(const Slabs& distances, std::int64_t& overlap) {
    constexpr std::int64_t bytes_per_voxel = 26;
    for (; overlap > 0; overlap /= 2) {
        try {
            return distances.fitted(bytes_per_voxel, overlap);
        } catch (const OutOfMemory&) {
            continue;
        }
    }
    return distances.fitted(bytes_per_voxel, 0);
}

Plan plan_thickness(const Invocation& given, const Header& input) {
    Plan plan = plan_for_phases(input);
    plan.output.type = VoxelType::float32;
    plan.output.kind = Kind::intensity;
    plan.output.quantity = thickness_quantity;
    plan.output.is_signed = plan.output.is_inverted = false;
    plan.in_place = true;
    plan.scratch_bytes = thickness_scratch_bytes;
    plan.resources = {
        .passes = 6, .bytes_per_voxel = 9, .slab_bytes_per_voxel = distance_slab_bytes, .cuts_rows = true};
    plan.sweep = [label = given.level("label")](Sweep& sweep) {
        map_thickness(Phase::of(sweep.input, label), sweep.output);
    };
    return plan;
}

}  // namespace

void map_thickness(const Phase& phase, const Slabs& thickness) {
    Device& device = thickness.device();
    const Vector3& spacing = phase.labels.header.grid.spacing;
    const Slabs all_distances = [&] {
        const Device::Watch watch(device, device.progress().part(0, 0.2));
        return phase.distances();
    }();
    const double largest = finite_range(all_distances).high;
    const std::int64_t depth = all_distances.size()[2];
    const std::int64_t reach = std::min<std::int64_t>(std::llround(std::ceil(largest / spacing[2])), depth - 1);
    std::int64_t overlap = reach;
    const Slabs distances = fitted_with_overlap(all_distances, overlap);
    const Device::Watch watch(device, device.progress().part(0.2, 1));
    const auto paint = [&](const Slabs& output, std::int64_t shift) {
        const auto sources = [&](const Slices& slab) {
            const Slices near = slab.widened(overlap, overlap);
            return Slices{std::clamp<std::int64_t>(near.first + shift, 1 - near.count, depth - 1), near.count};
        };
        output.fill_from(distances, sources, [&](const Slab& slab, const Block& block, const Block& result) {
            MaximalBalls(device, block, spacing, largest).paint(result, slab);
        });
    };
    const Slabs result = distances.cut_alike(thickness);
    paint(result, 0);
    // Balls that reach farther than the slabs overlap come in further passes.
    for (std::int64_t shift = 2 * overlap + 1; shift - overlap <= reach; shift += 2 * overlap + 1) {
        for (const std::int64_t own : {shift, -shift}) {
            const Slabs farther = distances.make(VoxelType::float32);
            paint(farther, own);
            keep_thicker(result, farther);
        }
    }
}

std::int64_t thickness_scratch_bytes(const Device& device, const Index3& size) {
    // Each voxel may be the centre of a ball. Bands of small radii have a cell for every 8 x 8 x 8 voxels.
    const std::int64_t cells = 32 * divide_up(size[0], 8) * divide_up(size[1], 8) * divide_up(size[2], 8) + 64;
    const std::int64_t balls = 8 * voxel_count(size) + 4 * cells + scan_scratch_bytes(cells) + 4096;
    return std::max(Phase::distances_bytes(device, size), round_up(block_bytes(VoxelType::float32, size), 256) +
                                                              std::max(balls, range_scratch_bytes(device, size)));
}

extern const Step thickness_step{
    .name = "thickness",
    .title = "Local thickness",
    .group = "Structure",
    .summary = "Local thickness: the diameter of the largest ball that fits in the phase and holds the voxel",
    .keywords = "pore size, wall thickness, trabecular thickness, separation, Tb.Th, Tb.Sp, diameter, granulometry",
    .on_masks = {Effect::gives_intensities},
    .on_labels = {Effect::gives_intensities, "Unless one is named, all labels are treated as one mask"},
    .parameters = {{"label", "The phase, such as 0 for the pores; by default, all but 0",
                    CountType{.most = UINT32_MAX}}},
    .plan = plan_thickness,
    .input_use = InputUse::phases,
};

}  // namespace voxwright
