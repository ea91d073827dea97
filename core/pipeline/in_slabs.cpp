#include "core/pipeline/in_slabs.hpp"

#include <algorithm>

#include "core/compute/two_passes.hpp"

namespace voxwright {

namespace {

constexpr std::int64_t most_slabs = 32;

struct Slabbing {
    std::int64_t depth = 0;
    std::int64_t scratch = 0;
};

std::int64_t overlap_of(const Plan& plan) {
    return plan.halo.value_or(Index3{})[2];
}

Slabbing choose_slabs(const Plan& plan, VoxelType input, const Device& device, const Index3& size) {
    const auto bytes = [](VoxelType type, const Index3& of) { return round_up(block_bytes(type, of), 256); };
    const std::int64_t allowed = bytes(input, size) - (plan.in_place ? 0 : bytes(plan.output.type, size));
    const Slabbing whole{size[2], plan.scratch_bytes(device, size)};
    Slabbing best = whole;
    for (std::int64_t count = 2; count <= most_slabs && best.scratch > allowed; ++count) {
        const std::int64_t depth = divide_up(size[2], count);
        if (depth < overlap_of(plan)) break;
        const Index3 slab{size[0], size[1], std::min(depth + 2 * overlap_of(plan), size[2])};
        const std::int64_t scratch = 2 * bytes(input, slab) + (plan.in_place ? 0 : bytes(plan.output.type, slab)) +
                                     plan.scratch_bytes(device, slab);
        // The overlap is computed twice. That is worth it if it reaches the aim, or saves more than it costs.
        const bool is_worth_it =
            (scratch <= allowed && slab[2] <= 3 * depth) || scratch * slab[2] < whole.scratch * depth;
        if (scratch < best.scratch && is_worth_it) best = {depth, scratch};
    }
    return best;
}

void run_in_slabs(const Plan& plan, Run& run) {
    Device& device = run.device;
    const Index3& size = run.input.size();
    const std::int64_t depth = choose_slabs(plan, run.input.type, device, size).depth;
    if (depth == size[2]) return plan.run(run);

    // All slabs are equally deep, so that they reuse each other's buffers. The last may thus begin among slices that
    // are already overwritten, but those lie outside its halo.
    const std::int64_t held = std::min(depth + 2 * overlap_of(plan), size[2]);
    const auto start_for = [&](std::int64_t first) {
        return std::clamp<std::int64_t>(first - overlap_of(plan), 0, size[2] - held);
    };
    pass_through_slabs(
        device, size[2], depth,
        [&](std::int64_t first, std::int64_t /*count*/) {
            Box box{run.input.box.origin, {size[0], size[1], held}};
            box.origin[2] += start_for(first);
            Block slab = allocate_block(device, run.input.type, box);
            copy_slices(device, run.input, start_for(first), held, slab, 0);
            return slab;
        },
        [&](const Block& slab, std::int64_t first, std::int64_t count) {
            const Device::Watch watch(device, {.should_stop = device.progress().should_stop});
            const Block result = plan.in_place ? slab : allocate_block(device, run.output.type, slab.box);
            Run part{.device = device, .input = slab, .output = result};
            plan.run(part);
            copy_slices(device, result, first - start_for(first), count, run.output, first);
        });
}

}  // namespace

Plan in_slabs(const Plan& whole, VoxelType input) {
    Plan plan = whole;
    plan.scratch_bytes = [whole, input](const Device& device, const Index3& size) {
        return choose_slabs(whole, input, device, size).scratch;
    };
    plan.run = [whole](Run& run) { run_in_slabs(whole, run); };
    return plan;
}

}  // namespace voxwright
