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

}  // namespace voxwright::test
