#include <algorithm>
#include <cmath>

#include "core/compute/gaussian_taps.hpp"
#include "filters/plans.hpp"

namespace voxwright {

namespace {

/// How one axis is resampled. A new voxel is `numerator` / `denominator` old voxels long, and both grids have the same
/// centre. It is the `Axis` of resample.cl.
struct ResampledAxis {
    std::int64_t from = 1, to = 1, numerator = 1, denominator = 1;

    [[nodiscard]] double scale() const { return static_cast<double>(numerator) / static_cast<double>(denominator); }
    /// The centre of a new voxel, in old voxel indices.
    [[nodiscard]] double position_of(std::int64_t index) const {
        return (static_cast<double>(from - 1) + scale() * static_cast<double>(2 * index + 1 - to)) / 2;
    }
};
using ResampledAxes = std::array<ResampledAxis, 3>;

/// A factor preserves the outer extent, while a spacing is matched exactly.
ResampledAxes wanted_axes(const Invocation& given, const Grid& grid) {
    const auto* spacing = given.find<Length>("spacing");
    const auto* factor = given.find<Length>("factor");
    if ((spacing == nullptr) == (factor == nullptr)) throw UsageError("give either spacing= or factor=");
    if (factor != nullptr && factor->unit != LengthUnit::voxel) throw UsageError("factor takes no unit");
    const Vector3 amounts = factor != nullptr ? factor->amounts : spacing->in_voxels(grid);
    ResampledAxes axes;
    for (int axis = 0; axis < 3; ++axis) {
        ResampledAxis& own = axes.at(axis) = {grid.size[axis], grid.size[axis]};
        if (amounts[axis] == 0) continue;
        const auto old_side = static_cast<double>(own.from);
        const double side = std::nearbyint(factor != nullptr ? old_side * amounts[axis] : old_side / amounts[axis]);
        if (side > 1 << 19)
            throw UsageError("the result would have {:.4g} voxels along an axis, which is too many", side);
        own.denominator = own.to = std::max<std::int64_t>(std::llround(side), 1);
        own.numerator = own.from;
        if (factor != nullptr || std::abs(own.scale() - amounts[axis]) < 1e-12 * amounts[axis]) continue;
        if (amounts[axis] > 1e6) throw UsageError("a voxel cannot grow more than a million times");
        own.denominator = std::int64_t{1} << 40;
        own.numerator = std::llround(std::ldexp(amounts[axis], 40));
    }
    return axes;
}

void interpolate(Device& device, const Block& input, const Block& output, const ResampledAxes& axes, bool is_linear) {
    const std::int64_t lanes = lanes_for(device, VoxelType::float32);
    Program program{{"volume/resample.cl"}};
    program.define("INPUT", input.type)
        .define("OUTPUT", output.type)
        .define("LANES", lanes)
        .define("IS_LINEAR", is_linear ? 1 : 0);
    const std::int64_t vectors = output.padded_voxels() / lanes;
    const std::array first_slices{narrow(input.box.origin[2]), narrow(output.box.origin[2])};
    device.launch_each(program, "resample", vectors,
                       {input.buffer, input.shape(), output.buffer, output.shape(), axes, first_slices, vectors});
}

void resample(Sweep& sweep, const ResampledAxes& axes, const SeparableFilter& smoothing, bool is_linear) {
    const auto needed = [&](const Slices& slices) {
        const auto near = [&](std::int64_t slice) {
            return std::clamp<std::int64_t>(std::llround(axes[2].position_of(slice)), 0, axes[2].from - 1);
        };
        const std::int64_t margin = smoothing.radius()[2] + 1;
        return Slices{near(slices.first), near(slices.end() - 1) + 1 - near(slices.first)}.widened(margin, margin);
    };
    sweep.output.fill_from(sweep.input, needed, [&](const Slab&, const Block& input, const Block& output) {
        if (smoothing.radius() == Index3{}) return interpolate(sweep.device, input, output, axes, is_linear);
        const Block smoothed = allocate_block(sweep.device, VoxelType::float32, input.box);
        smoothing.apply(sweep.device, input, smoothed);
        interpolate(sweep.device, smoothed, output, axes, true);
    });
}

Plan plan_resample(const Invocation& given, const Header& input) {
    const ResampledAxes axes = wanted_axes(given, input.grid);
    const Index3 size{axes[0].to, axes[1].to, axes[2].to};
    Placement within;
    Vector3 sigma{};
    for (int axis = 0; axis < 3; ++axis) {
        within.scale[axis] = axes.at(axis).scale();
        within.offset[axis] = axes.at(axis).position_of(0);
        sigma[axis] = std::clamp((within.scale[axis] - 1) / 2, 0.0, 64.0);
    }
    const bool is_linear = input.kind == Kind::intensity && within.scale != Placement().scale;
    const auto smoothing = SeparableFilter::weighted_sum(gaussian_taps(is_linear ? sigma : Vector3{}));
    Plan plan{
        .output = input.regridded(size, within),
        .sweep = [=](Sweep& sweep) { resample(sweep, axes, smoothing, is_linear); },
        .resources = {.overlap = smoothing.radius()[2] + 1 + divide_up(input.grid.size[2], size[2]), .passes = 1}};
    if (const auto* spacing = given.find<Length>("spacing"); spacing != nullptr && spacing->unit != LengthUnit::voxel) {
        // Uses the requested spacing to the last digit, which the ratio does not preserve.
        for (int axis = 0; axis < 3; ++axis) {
            if (spacing->amounts[axis] > 0)
                plan.output.grid.spacing[axis] = spacing->amounts[axis] / (spacing->unit == LengthUnit::um ? 1000 : 1);
        }
    }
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
    .summary = "Resample to a new voxel size, keeping the centre of the volume in place",
    .on_masks = {Effect::adapts, "It uses nearest-neighbour interpolation"},
    .on_labels = {Effect::adapts, "It uses nearest-neighbour interpolation"},
    .parameters = {{"spacing", "The new size of a voxel", LengthType{.initial = {}, .largest = 1e6}},
                   {"factor", "The number of new voxels per old voxel along each axis",
                    LengthType{.initial = {}, .meaning = "a number up to 64, or three such as 2x2x1"}}},
    .plan = plan_resample,
};

}  // namespace voxwright
