#pragma once

#include "core/io/files/files.hpp"

namespace voxwright {

/// The name of a file or folder without a volume extension: "head" for head.nii.gz, but core_7.9um is unchanged.
std::string stem_of_volume(const Path& part);

enum class TextFormat { csv, json };

/// Throws a `UsageError` if the name has the extension of another format, or names an existing folder, scan or other
/// data. Names with .txt or no extension are accepted, and so are pipes and devices.
void check_text_name(const Path& path, TextFormat format);

}  // namespace voxwright
