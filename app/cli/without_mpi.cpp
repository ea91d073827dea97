#include "app/cli/cluster.hpp"
#include "app/cli/launcher.hpp"
#include "core/error.hpp"

namespace voxwright::cli {

std::unique_ptr<Cluster> Cluster::join() {
    // Each process would do all the work, and write the same files.
    if (is_among_ranks()) throw Error("This program was built without MPI, so it cannot run under mpirun or srun.");
    return nullptr;
}

}  // namespace voxwright::cli
