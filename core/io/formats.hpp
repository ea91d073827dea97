#pragma once

#include <functional>

#include "core/io/format.hpp"

namespace voxwright {

/// Recognises a file or folder by its content. Every error of the reader names `path`.
std::unique_ptr<Reader> open_volume(const Path& path, const Progress& progress = {}, const OpenOptions& options = {});

/// The extension picks the format. If that takes many writers, all ranks must call this, and each writes its part.
std::unique_ptr<Writer> create_volume(const Path& path, const Header& header, Ranks& ranks = Ranks::alone());
bool takes_many_writers(const Path& path);

/// Calls `visit` with one staging area for each few slices of a volume in turn, to fill or to drain.
void for_each_slab(const Header& header, const Progress& progress,
                   const std::function<void(std::int64_t first, std::span<std::byte> slices)>& visit);

Volume read_volume(const Path& path, const OpenOptions& options = {});
void write_volume(const Path& path, const Volume& volume);

}  // namespace voxwright
