#pragma once

#include "core/io/picture/planes.hpp"

namespace voxwright {

/// In the order in which they are preferred.
enum class PictureKind { tiff, png, bmp, jpeg };

std::string_view name_of(PictureKind kind);

/// The kind of picture that begins with these bytes, if any.
std::optional<PictureKind> picture_kind(std::string_view start);

/// Opens a PNG, BMP or JPEG file. A colour palette gives its indices, and a grey one its grey levels.
Planes open_picture(const Path& path);

}  // namespace voxwright
