#include "app/cli/launcher.hpp"

#include <cstdlib>

#include "core/error.hpp"
#include "core/text.hpp"

namespace voxwright::cli {

namespace {

double number_in_environment(const char* name) {
    const char* text = secure_getenv(name);
    return text != nullptr ? parse_number(text).value_or(0) : 0;
}

}  // namespace

bool is_among_ranks() {
    return secure_getenv("OMPI_COMM_WORLD_SIZE") != nullptr || secure_getenv("PMIX_RANK") != nullptr;
}

void check_all_have_joined(int joined) {
    // Under mpirun, Slurm's variables count the daemons that it has started.
    if (joined > 1 || secure_getenv("OMPI_COMM_WORLD_SIZE") != nullptr) return;
    // A batch script has SLURM_NTASKS too, but is only one process.
    for (const char* name : {"SLURM_STEP_NUM_TASKS", "PMI_SIZE"}) {
        if (const double count = number_in_environment(name); count > 1) {
            throw Error(
                "{0} tasks were started without PMIx, so each would do the whole job; use srun --mpi=pmix, or Open "
                "MPI's mpirun. If each task has a job of its own, run it with 'env -u {1}'.",
                count, name);
        }
    }
}

}  // namespace voxwright::cli
