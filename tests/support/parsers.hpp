#pragma once

#include <functional>
#include <map>
#include <string>

#include "tests/support/environment.hpp"

namespace voxwright::test {

/// Reads a file, and may throw an `Error`.
using Parser = std::function<void(const Path&)>;

/// Writes a small valid file for every reader and every parser into `folder`, and tells which reads each, by its name.
/// Our own formats need the source tree.
std::map<std::string, Parser> write_parser_examples(const Path& folder);

}  // namespace voxwright::test
