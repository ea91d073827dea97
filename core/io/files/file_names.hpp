#pragma once

#include "core/io/files/files.hpp"

namespace voxwright {

/// The name of a file or folder without the ending of a volume's format: "head" for head.nii.gz, and all of core_7.9um.
std::string stem_of_volume(const Path& path);

enum class TextFormat { csv, json };

/// Throws a `UsageError` if the name has the ending of another format, or is that of a folder, a scan or other data
/// that is there already. Names with .txt or with no ending are fine, and so are pipes and devices.
void check_text_name(const Path& path, TextFormat format);

}  // namespace voxwright
