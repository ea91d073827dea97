#include "core/ranks.hpp"

#include <algorithm>

namespace voxwright {

Ranks& Ranks::alone() {
    static Ranks only;
    return only;
}

Slices Ranks::part(int rank, std::int64_t length, std::int64_t grain) const {
    const std::int64_t grains = divide_up(length, grain);
    const auto start_of = [&](std::int64_t which) {
        return std::min(grain * (which * (grains / count_) + std::min(which, grains % count_)), length);
    };
    return {start_of(rank), start_of(rank + 1) - start_of(rank)};
}

}  // namespace voxwright
