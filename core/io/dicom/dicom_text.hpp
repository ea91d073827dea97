#pragma once

#include <string>

namespace voxwright {

/// Converts text from a Specific Character Set to printable UTF-8. Text that is not in that set, or that has none like
/// a file's name, is taken as UTF-8 if it is valid, and else as Latin-1.
std::string printable_utf8(const std::string& text, const std::string& character_set = "");

}  // namespace voxwright
