#pragma once

#include "core/io/format.hpp"

namespace voxwright {

/// The ITK-SNAP label description file that lies beside a volume, with its stem and the ending .txt or .label. Empty if
/// there is none.
Path label_descriptions_beside(const Path& volume);

/// Opens a volume with `open`, and gives its labels the names and colours in `descriptions`. A grey scan, and a file
/// with names of its own, stay as they are.
std::unique_ptr<Reader> open_with_label_descriptions(
    const Path& descriptions, OpenOptions options, const Progress& progress,
    const std::function<std::unique_ptr<Reader>(const OpenOptions&)>& open);

}  // namespace voxwright
