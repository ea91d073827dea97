#pragma once

#include <string>
#include <vector>

namespace voxwright::test {

struct Finished {
    int status = 0;
    std::string out;
    std::string error;
};

/// The first word is looked for on the path.
Finished run_program(std::vector<std::string> words);

/// Runs the voxwright-cli that lies beside this program, with no display. `settings` are such as "NAME=value".
Finished run_cli(const std::vector<std::string>& arguments, const std::vector<std::string>& settings = {});

/// The same under mpirun, on this machine alone. Each rank first runs the shell commands of `prelude`.
Finished run_cli_on_ranks(int count, const std::vector<std::string>& arguments, const std::string& prelude = "");

/// With that program on the path, and mpirun set up likewise. It ends at the first command that fails.
Finished run_shell(const std::string& script, const std::string& folder);

}  // namespace voxwright::test
