#include "filters/plans.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace voxwright {

Parameter sigma_parameter() {
    return {"sigma", "The Gaussian's standard deviation", LengthType{.usual = 8, .notch = 0.1}};
}

std::vector<Parameter> box_parameters() {
    const auto along = [](int axis) {
        const std::string name(1, "xyz"[axis]);
        return Parameter{name, fmt::format("The voxels along {}, with the end excluded; by default all", name),
                         IntervalType{axis}};
    };
    return {along(0), along(1), along(2)};
}

Plan plan_copy(const Header& input) {
    return {.output = input, .halo = Index3{}, .in_place = true, .keeps_values = true, .run = [](Run& run) {
                run.device.copy(run.input.buffer, run.output.buffer, run.input.bytes());
            }};
}

std::array<std::vector<float>, 3> box_taps(const Index3& radius) {
    const auto ones = [&](int axis) { return std::vector<float>(2 * radius[axis] + 1, 1); };
    return {ones(0), ones(1), ones(2)};
}

SeparableFilter box_mean(const Index3& radius) {
    const Index3 size{2 * radius[0] + 1, 2 * radius[1] + 1, 2 * radius[2] + 1};
    // Dividing only at the end keeps the sums of integers exact.
    return SeparableFilter::weighted_sum(box_taps(radius), Ending{.weight = 1 / static_cast<float>(voxel_count(size))});
}

Plan plan_separable(const Header& input, const SeparableFilter& filter) {
    return {.output = input,
            .halo = filter.radius(),
            .in_place = !filter.is_small(),
            .is_faster_apart = filter.is_short(),
            .scratch_bytes =
                [filter, type = input.type](const Device& device, const Index3& size) {
                    if (filter.is_small()) return filter.scratch_bytes(device, type, size, false);
                    return std::max(filter.scratch_bytes(device, type, size), round_up(block_bytes(type, size), 256));
                },
            .run = [filter](Run& run) { filter.apply(run.device, run.input, run.output); }};
}

Plan plan_smoothing(const Header& input, const SeparableFilter& filter) {
    // A pass through float would round large integers.
    if (filter.radius() == Index3{}) return plan_copy(input);
    Plan plan = plan_separable(input, filter);
    // Whatever the file held, such as a mask of 0 and 255, it is blended now.
    if (input.kind == Kind::intensity) plan.output.appearance = Appearance::grey_scan;
    return plan;
}

Plan plan_accumulated(const Header& input, const std::vector<SeparableFilter>& filters, const std::string& quantity,
                      bool is_signed) {
    Index3 halo{};
    for (const SeparableFilter& filter : filters) {
        for (int axis = 0; axis < 3; ++axis) halo[axis] = std::max(halo[axis], filter.radius()[axis]);
    }
    Plan plan{.output = input, .halo = halo};
    plan.output.type = VoxelType::float32;
    plan.output.kind = Kind::intensity;
    plan.output.quantity = quantity;
    plan.output.is_signed = is_signed;
    plan.output.is_inverted = false;
    plan.scratch_bytes = [filters, type = input.type](const Device& device, const Index3& size) {
        return SeparableFilter::scratch_to_accumulate(device, filters, type, size);
    };
    plan.run = [filters](Run& run) { SeparableFilter::accumulate(run.device, filters, run.input, run.output); };
    return plan;
}

Plan plan_stencil(const Header& input, const Stencil& stencil) {
    return {.output = input,
            .halo = stencil.halo,
            .in_place = true,
            .scratch_bytes = [stencil, type = input.type](
                                 const Device&, const Index3& size) { return stencil.scratch_bytes(type, size); },
            .run = [stencil](Run& run) { stencil.apply(run.device, run.input, run.output); }};
}

Plan with_estimate(Plan local, const std::function<std::int64_t(const Index3& size)>& scratch_bytes,
                   const std::function<Plan(Sweep& sweep)>& estimate) {
    const std::int64_t overlap = std::exchange(local.halo, std::nullopt).value_or(Index3{})[2];
    local.run = nullptr;
    local.resources.overlap = overlap;
    local.uses_global_statistics = true;
    local.scratch_bytes = [scratch_bytes, own = local.scratch_bytes](const Device& device, const Index3& size) {
        return std::max(scratch_bytes(size), own ? own(device, size) : 0);
    };
    local.sweep = [estimate, overlap](Sweep& sweep) {
        const Plan plan = estimate(sweep);
        const auto sample = plan.confinement == Confinement::to_sample ? sweep.input.sample() : std::nullopt;
        sweep.input.transform_with(sample.value_or(sweep.input), sweep.output, {overlap, overlap},
                                   [&](const Slab&, const Block& input, const Block& flags, const Block& output) {
                                       Run run{sweep.device, input, output, sample ? &flags : nullptr};
                                       plan.run(run);
                                   });
    };
    return local;
}

Index3 centre_of_odd(const VolumeFile& file, std::string_view noun) {
    const Index3& size = file.volume->size();
    if (voxel_count(size) % 2 == 0) {
        throw Error("the {} '{}' has {} voxels, but every side must be odd, so that it has a centre", noun, file.name,
                    describe(size));
    }
    return {size[0] / 2, size[1] / 2, size[2] / 2};
}

Index3 whole_voxels(const Vector3& radius) {
    const auto whole = [](double length) { return std::llround(std::floor(length + 1e-6)); };
    return {whole(radius[0]), whole(radius[1]), whole(radius[2])};
}

}  // namespace voxwright
