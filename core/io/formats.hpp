#pragma once

#include <functional>

#include "core/io/format.hpp"

namespace voxwright {

/// Recognises a file or folder by its content. Every error of the reader names `path`.
std::unique_ptr<Reader> open_volume(const Path& path, const Progress& progress = {}, const OpenOptions& options = {});

/// What `Reader::files` would give, without the cost of opening. Of a volume that cannot be read, it is what is known.
std::vector<Path> files_of_volume(const Path& path, const OpenOptions& options = {});

/// Whether a file begins as one of the formats does.
bool is_volume_file(const Path& path);

/// Throws a `UsageError` unless the name ends as a format that can be written.
void check_volume_name(const Path& path);

/// The extension picks the format. If that takes many writers, all ranks must call this, and each writes its part.
std::unique_ptr<Writer> create_volume(const Path& path, const Header& header, Ranks& ranks = Ranks::alone());
bool takes_many_writers(const Path& path);

/// Calls `visit` with one staging area for each few slices of a volume in turn, to fill or to drain.
void for_each_slab(const Header& header, const Progress& progress,
                   const std::function<void(std::int64_t first, std::span<std::byte> slices)>& visit);

Volume read_volume(const Path& path, const OpenOptions& options = {});
void write_volume(const Path& path, const Volume& volume);

}  // namespace voxwright
