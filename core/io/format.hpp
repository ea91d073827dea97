#pragma once

// What a file format implements. Users of volumes want formats.hpp.

#include <memory>
#include <span>

#include "core/io/files.hpp"
#include "core/progress.hpp"
#include "core/volume.hpp"

namespace voxwright {

/// Gives a header first, then any range of slices. Its errors state only the cause; formats.cpp adds the file.
class Reader {
public:
    virtual ~Reader() = default;

    [[nodiscard]] virtual const Header& header() const = 0;
    /// Fills `slices` with whole slices, beginning at `first`.
    virtual void read(std::int64_t first, std::span<std::byte> slices) = 0;
};

/// Takes whole slices in order. The file appears only with `finish`.
class Writer {
public:
    virtual ~Writer() = default;

    virtual void write(std::span<const std::byte> slices) = 0;
    virtual void finish() = 0;
};

struct Format {
    std::string_view name;
    /// `start` is the beginning of the file, and empty for a folder.
    bool (*recognises)(const Path& path, std::string_view start);
    std::unique_ptr<Reader> (*open)(const Path& path, const Progress& progress);
    /// Both empty for a format that is only read.
    std::string_view extension;
    std::unique_ptr<Writer> (*create)(const Path& path, const Header& header);
};

extern const Format nrrd_format;
extern const Format dicom_format;

}  // namespace voxwright
