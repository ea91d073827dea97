#pragma once

// The interface that a file format implements. To read or write volumes, use formats.hpp.

#include <memory>
#include <span>

#include "core/io/files/files.hpp"
#include "core/io/open_options.hpp"
#include "core/progress.hpp"
#include "core/ranks.hpp"
#include "core/text.hpp"
#include "core/volume.hpp"

namespace voxwright {

/// A box of a volume, downsampled to one voxel for each cell of `step` voxels.
struct Subvolume {
    Box box;
    Index3 step{1, 1, 1};

    /// The finest subvolume of `box` that has at most `most_voxels` voxels.
    static Subvolume of(const Grid& grid, const Box& box, std::int64_t most_voxels);
    [[nodiscard]] Index3 size() const { return {box.size[0] / step[0], box.size[1] / step[1], box.size[2] / step[2]}; }
    /// The voxel in the middle of a cell.
    [[nodiscard]] std::int64_t source(int axis, std::int64_t cell) const {
        return box.origin[axis] + cell * step[axis] + step[axis] / 2;
    }
    /// Maps the subvolume's indices to those of the volume.
    [[nodiscard]] Placement placement() const;
    [[nodiscard]] bool is_reduced() const { return step != Index3{1, 1, 1}; }
    bool operator==(const Subvolume&) const = default;
};

/// Reads a volume's header, then any range of slices. Errors give only the cause; formats.cpp adds the file name.
class Reader {
public:
    virtual ~Reader() = default;

    [[nodiscard]] virtual const Header& header() const = 0;
    [[nodiscard]] virtual Choices choices() const { return {}; }
    /// Every file that the reader uses, and for Zarr the folders too. `open_volume` fills these in from
    /// `Format::files`.
    [[nodiscard]] virtual std::vector<Path> files() const { return {}; }
    /// Throws if one of the files has changed since it was opened. Reading checks too, but with many files not on every
    /// read, so call this before committing an output.
    virtual void check_unchanged() const {}
    /// The label that a result of version 0.1 records as its background, or 0. Unless the file was opened as strokes,
    /// it is read as 0.
    [[nodiscard]] virtual std::uint32_t former_background() const { return 0; }
    /// Fills `slices` with whole slices, beginning at `first`.
    virtual void read(std::int64_t first, std::span<std::byte> slices) = 0;
    /// Reads one slice of a subvolume. By default it reads the whole slice and picks voxels from it.
    virtual void read_subvolume(const Subvolume& subvolume, std::int64_t z, std::span<std::byte> slice);

protected:
    /// Fills one row of a subvolume. `row` points to the volume's voxel at which the box begins.
    void pick_from_row(const Subvolume& subvolume, const std::byte* row, std::byte* picked) const;
};

/// Writes whole slices in order. The file appears only when `finish` is called.
class Writer {
public:
    virtual ~Writer() = default;

    virtual void write(std::span<const std::byte> slices) = 0;
    virtual void finish() = 0;

    /// Reports the progress of a slow `finish`.
    Progress progress;
};

/// Calls `function`, and completes the causes that it throws into messages that name the file. `verb` is "read" or
/// "write".
template <typename Function>
auto naming_failure(std::string_view verb, const Path& path, Function function) {
    try {
        return function();
    } catch (Error& cause) {
        cause.add_file(verb, path);
        throw;
    } catch (const std::filesystem::filesystem_error& cause) {
        throw file_error(verb, path, lower_case(cause.code().message()));
    }
}

/// In a parallel write, each rank gets a multiple of this many slices.
inline constexpr std::int64_t slices_per_writer = 32;

struct Format {
    /// For the list of formats in messages. Empty for one that is not listed there.
    std::string_view name;
    /// `start` is the beginning of the file, and empty for a folder.
    bool (*recognises)(const Path& path, std::string_view start);
    std::unique_ptr<Reader> (*open)(const Path& path, const OpenOptions& options, const Progress& progress);
    /// The extensions and the function that creates a writer are both empty for a read-only format.
    std::array<std::string_view, 2> extensions;
    std::unique_ptr<Writer> (*create)(const Path& path, const Header& header);
    /// Replaces `create` for a format in which each rank writes its own slices.
    std::unique_ptr<Writer> (*create_together)(const Path& path, const Header& header, Ranks& ranks) = nullptr;
    /// The files that `open` would read, found without reading voxels. Null for a format that is one file.
    std::vector<Path> (*files)(const Path& path, const OpenOptions& options) = nullptr;
    /// Writes a segmentation whose segments may overlap. The layers share a grid, and each has its own names. Null for
    /// a format that holds one label for each voxel.
    void (*write_layers)(const Path& path, std::span<Reader* const> layers, const Progress& progress) = nullptr;
    /// How the name of a file must end for `write_layers`.
    std::string_view layered_extension;
    /// Whether it gives its grid as one matrix, into which converters put the tilt of a gantry.
    bool states_tilt_as_shear = false;
};

extern const Format nrrd_format;
extern const Format dicom_format;
extern const Format nifti_format;
extern const Format tiff_format;
extern const Format picture_format;
extern const Format metaimage_format;
extern const Format zarr_format;
extern const Format raw_format;

}  // namespace voxwright
