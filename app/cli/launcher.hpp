#pragma once

namespace voxwright::cli {

/// Whether mpirun, or srun with PMIx, has started this process.
bool is_among_ranks();

/// Throws if a launcher has started more processes than have `joined` each other. Each would do all the work, and write
/// the same files.
void check_all_have_joined(int joined);

}  // namespace voxwright::cli
