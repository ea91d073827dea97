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

void interpolate(Device& device, const Block& input, const Block& output, bool is_linear) {
    const std::int64_t lanes = lanes_for(device, VoxelType::float32);
    Program program{{"resample.cl"}};
    program.define("INPUT", input.type)
        .define("OUTPUT", output.type)
        .define("LANES", lanes)
        .define("IS_LINEAR", is_linear ? 1 : 0);
    const std::int64_t vectors = output.padded_voxels() / lanes;
    device.launch_each(program, "resample", vectors,
                       {input.buffer, input.shape(), output.buffer, output.shape(), vectors});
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
    const auto smoothing = SeparableFilter::weighted_sum(gaussian_taps(sigma));
    Plan plan{.output = input.regridded(size, within)};
    if (!is_linear || smoothing.radius() == Index3{}) {
        plan.run = [is_linear](Run& run) { interpolate(run.device, run.input, run.output, is_linear); };
        return plan;
    }
    plan.scratch_bytes = [smoothing, type = input.type](const Device& device, const Index3& from) {
        return round_up(block_bytes(VoxelType::float32, from), 256) + smoothing.scratch_bytes(device, type, from);
    };
    plan.run = [smoothing](Run& run) {
        const Block smoothed = allocate_block(run.device, VoxelType::float32, run.input.box);
        smoothing.apply(run.device, run.input, smoothed);
        interpolate(run.device, smoothed, run.output, true);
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
