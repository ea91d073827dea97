#pragma once

// What a file format implements. Users of volumes want formats.hpp.

#include <memory>
#include <span>

#include "core/io/files.hpp"
#include "core/io/open_options.hpp"
#include "core/progress.hpp"
#include "core/volume.hpp"

namespace voxwright {

/// Gives a header first, then any range of slices. Its errors state only the cause; formats.cpp adds the file.
class Reader {
public:
    virtual ~Reader() = default;

    [[nodiscard]] virtual const Header& header() const = 0;
    [[nodiscard]] virtual Choices choices() const { return {}; }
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
    /// Empty for one that is only ever a folder.
    std::string_view name;
    /// `start` is the beginning of the file, and empty for a folder.
    bool (*recognises)(const Path& path, std::string_view start);
    std::unique_ptr<Reader> (*open)(const Path& path, const OpenOptions& options, const Progress& progress);
    /// Both empty for a format that is only read.
    std::array<std::string_view, 2> extensions;
    std::unique_ptr<Writer> (*create)(const Path& path, const Header& header);
};

extern const Format nrrd_format;
extern const Format dicom_format;
extern const Format nifti_format;
extern const Format tiff_format;
extern const Format picture_format;
extern const Format metaimage_format;
extern const Format raw_format;

}  // namespace voxwright
