#pragma once

#include <functional>

#include "core/ranks.hpp"

namespace voxwright::test {

/// Runs `work` on so many threads, each of which is a rank. The first failure is thrown once all have ended.
void on_ranks(int count, const std::function<void(Ranks& ranks)>& work);

}  // namespace voxwright::test
