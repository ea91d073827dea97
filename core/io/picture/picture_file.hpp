#pragma once

#include "core/io/picture/planes.hpp"

namespace voxwright {

/// In the order in which they are preferred.
enum class PictureKind { tiff, png, bmp, jpeg };

/// Red, green and blue of each index.
using Palette = std::vector<std::array<std::uint8_t, 3>>;

/// A longer palette is as likely a colour map for intensities.
constexpr std::size_t most_palette_labels = 64;

std::string_view name_of(PictureKind kind);

/// The kind of picture that begins with these bytes, if any.
std::optional<PictureKind> picture_kind(std::string_view start);

/// Empty if the PNG or BMP file has none.
Palette palette_of(const Path& path);

bool has_colours(const Palette& palette);

/// Opens a PNG, BMP or JPEG file. A colour palette gives its indices, and a grey one its grey levels. If `shared` is
/// given, each colour gives its index in that instead.
Planes open_picture(const Path& path, const Palette& shared = {});

}  // namespace voxwright
