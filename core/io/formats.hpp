#pragma once

#include <functional>

#include "core/io/format.hpp"

namespace voxwright {

/// Opens a file or folder, and detects its format from its content. The name may pick a part of it, as
/// `split_part_name` reads it. Every error of the reader names the file.
std::unique_ptr<Reader> open_volume(const Path& name, const Progress& progress = {}, OpenOptions options = {});

/// The same list as `Reader::files`, without the cost of opening. For an unreadable volume, it lists the files that are
/// known.
std::vector<Path> files_of_volume(const Path& name, OpenOptions options = {});

/// Whether a file starts with the signature of a supported format.
bool is_volume_file(const Path& path);

/// Throws a `UsageError` unless the name has the extension of a writable format.
void check_volume_name(const Path& path);

/// The extension selects the format. If the format supports parallel writing, all ranks must call this, and each writes
/// its part.
std::unique_ptr<Writer> create_volume(const Path& path, const Header& header, Ranks& ranks = Ranks::alone());
bool takes_many_writers(const Path& path);

/// Whether a file of this name can hold overlapping segments. Only then may `write_layers` be called.
bool holds_layers(const Path& path);
void write_layers(const Path& path, std::span<Reader* const> layers, const Progress& progress = {});

/// Iterates over a volume a few slices at a time, and calls `visit` with a staging buffer to fill or to consume.
void for_each_slab(const Header& header, const Progress& progress,
                   const std::function<void(std::int64_t first, std::span<std::byte> slices)>& visit);

Volume read_all(Reader& reader);
void write_volume(const Path& path, const Volume& volume);

}  // namespace voxwright
