#pragma once

#include <algorithm>
#include <cstdint>
#include <future>
#include <thread>
#include <vector>

namespace voxwright {

/// A parallel for loop: calls `work` with each index below `count`, and gives each thread at least `least_share`
/// indices. Each thread has its own copy of `work`.
template <typename Work>
void for_each_in_parallel(std::int64_t count, const Work& work, std::int64_t least_share = 2048) {
    const std::int64_t threads =
        std::clamp<std::int64_t>(count / least_share, 1, std::max(std::thread::hardware_concurrency(), 1U));
    const auto take_share = [&](std::int64_t thread) {
        Work own = work;
        for (std::int64_t i = count * thread / threads; i < count * (thread + 1) / threads; ++i) own(i);
    };
    std::vector<std::future<void>> others;
    for (std::int64_t thread = 1; thread < threads; ++thread)
        others.push_back(std::async(std::launch::async, take_share, thread));
    take_share(0);
    for (auto& other : others) other.get();
}

}  // namespace voxwright
