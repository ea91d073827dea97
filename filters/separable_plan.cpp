#include "filters/separable_plan.hpp"

#include <algorithm>

namespace voxwright {

Plan plan_separable(const Header& input, const std::vector<SeparableFilter>& filters) {
    Index3 reach{};
    for (const SeparableFilter& filter : filters) {
        for (int axis = 0; axis < 3; ++axis) reach[axis] += filter.radius()[axis];
    }

    const auto scratch_bytes = [filters, type = input.type](const Device& device, const Index3& size) {
        std::int64_t most = 0;
        for (const SeparableFilter& filter : filters) most = std::max(most, filter.scratch_bytes(device, type, size));
        return most;
    };
    const auto run_all = [filters](Run& run) {
        if (filters.empty()) run.device.copy(run.input.buffer, run.output.buffer, run.input.bytes());
        const double share = 1 / static_cast<double>(std::max<std::size_t>(filters.size(), 1));
        for (std::size_t i = 0; i < filters.size(); ++i) {
            const double done = share * static_cast<double>(i);
            const Device::Watch watch(run.device, run.device.progress().part(done, done + share));
            filters[i].apply(run.device, i == 0 ? run.input : run.output, run.output);
        }
    };
    return {.output = input, .reach = reach, .in_place = true, .scratch_bytes = scratch_bytes, .run = run_all};
}

}  // namespace voxwright
