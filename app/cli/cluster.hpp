#pragma once

#include <functional>
#include <memory>
#include <string>

#include "core/ranks.hpp"

namespace voxwright::cli {

/// The ranks that mpirun or srun started.
class Cluster : public Ranks {
public:
    using Work = std::function<std::string(std::size_t index)>;
    using Receiver = std::function<void(std::size_t index, const std::string& result)>;

    using Ranks::Ranks;
    /// Null, with MPI left untouched, unless this process is one of them.
    static std::unique_ptr<Cluster> join();

    /// Runs `work` on all ranks. If it fails on any, the others stop, and the first rank alone throws that failure.
    virtual void work_together(const std::function<void()>& work) = 0;

    /// Hands each index below `count` to whichever rank is free, which calls `work` with it. The first rank calls
    /// `receive` with every result, in the order of the indices. `work` must not use the cluster.
    virtual void hand_out(std::size_t count, const Work& work, const Receiver& receive) = 0;

    /// The first rank on this machine, which stands for the machine.
    std::uint64_t node = 0;
    /// Among the ranks on this machine.
    int place_on_node = 0;
    int count_on_node = 1;
};

}  // namespace voxwright::cli
