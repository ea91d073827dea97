#include <algorithm>
#include <cmath>

#include "core/compute/gaussian_taps.hpp"
#include "filters/plans.hpp"

namespace voxwright {

namespace {

Index3 wanted_size(const Invocation& given, const Grid& grid) {
    const auto* spacing = given.find<Length>("spacing");
    const auto* factor = given.find<Length>("factor");
    if ((spacing == nullptr) == (factor == nullptr)) throw UsageError("give either spacing= or factor=");
    if (factor != nullptr && factor->unit != LengthUnit::voxel) throw UsageError("factor takes no unit");
    const Vector3 amounts = factor != nullptr ? factor->amounts : spacing->in_voxels(grid);
    Index3 size = grid.size;
    for (int axis = 0; axis < 3; ++axis) {
        if (amounts[axis] == 0) continue;
        const auto old_side = static_cast<double>(size[axis]);
        const double side = std::nearbyint(factor != nullptr ? old_side * amounts[axis] : old_side / amounts[axis]);
        if (side > 1 << 19) throw UsageError("that comes to {:.4g} voxels along an axis, which is too many", side);
        size[axis] = std::max<std::int64_t>(std::llround(side), 1);
    }
    return size;
}

/// `depths` are those of the two whole grids.
void interpolate(Device& device, const Block& input, const Block& output, const std::array<std::int64_t, 2>& depths,
                 bool is_linear) {
    const std::int64_t lanes = lanes_for(device, VoxelType::float32);
    Program program{{"resample.cl"}};
    program.define("INPUT", input.type)
        .define("OUTPUT", output.type)
        .define("LANES", lanes)
        .define("IS_LINEAR", is_linear ? 1 : 0);
    const std::int64_t vectors = output.padded_voxels() / lanes;
    const std::array along_z{narrow(depths[0]), narrow(depths[1]), narrow(input.box.origin[2]),
                             narrow(output.box.origin[2])};
    device.launch_each(program, "resample", vectors,
                       {input.buffer, input.shape(), output.buffer, output.shape(), along_z, vectors});
}

void resample(Sweep& sweep, const SeparableFilter& smoothing, bool is_linear) {
    const std::array depths{sweep.input.size()[2], sweep.output.size()[2]};
    const auto needed = [&](const Slices& slices) {
        const std::int64_t first = slices.first * depths[0] / depths[1];
        const std::int64_t margin = smoothing.radius()[2] + 1;
        return Slices{first, divide_up(slices.end() * depths[0], depths[1]) - first}.widened(margin, margin);
    };
    sweep.output.fill_from(sweep.input, needed, [&](const Slab&, const Block& input, const Block& output) {
        if (smoothing.radius() == Index3{}) return interpolate(sweep.device, input, output, depths, is_linear);
        const Block smoothed = allocate_block(sweep.device, VoxelType::float32, input.box);
        smoothing.apply(sweep.device, input, smoothed);
        interpolate(sweep.device, smoothed, output, depths, true);
    });
}

Plan plan_resample(const Invocation& given, const Header& input) {
    const Index3 size = wanted_size(given, input.grid);
    Placement within;
    Vector3 sigma{};
    for (int axis = 0; axis < 3; ++axis) {
        within.scale[axis] = static_cast<double>(input.grid.size[axis]) / static_cast<double>(size[axis]);
        within.offset[axis] = (within.scale[axis] - 1) / 2;
        sigma[axis] = std::clamp(within.offset[axis], 0.0, 64.0);
    }
    const bool is_linear = input.kind == Kind::intensity && size != input.grid.size;
    const auto smoothing = SeparableFilter::weighted_sum(gaussian_taps(is_linear ? sigma : Vector3{}));
    Plan plan{.output = input.regridded(size, within),
              .sweep = [=](Sweep& sweep) { resample(sweep, smoothing, is_linear); },
              .appetite = {.overlap = smoothing.radius()[2] + 1 + divide_up(input.grid.size[2], size[2]), .passes = 1}};
    if (smoothing.radius() == Index3{}) return plan;
    plan.scratch_bytes = [smoothing, type = input.type](const Device& device, const Index3& from) {
        return round_up(block_bytes(VoxelType::float32, from), 256) + smoothing.scratch_bytes(device, type, from);
    };
    return plan;
}

}  // namespace

extern const Step resample_step{
    .name = "resample",
    .title = "Resample",
    .group = "Volume",
    .summary = "Change the number of voxels and keep the outer extent; labels stay labels",
    .parameters = {{"spacing", "The new size of a voxel", LengthType{.initial = {}, .largest = 1e6}},
                   {"factor", "How many new voxels stand for an old one along each axis",
                    LengthType{.initial = {}, .meaning = "a number up to 64, or three such as 2x2x1"}}},
    .plan = plan_resample,
};

}  // namespace voxwright
