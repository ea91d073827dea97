#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/volume.hpp"

namespace voxwright {

class Reader;

struct PaintedVoxel {
    std::int64_t offset = 0;
    std::uint8_t label = 0;

    bool operator==(const PaintedVoxel&) const = default;
};

/// The voxels that carry a class, in storage order. The order of painting is not part of it. They are held as runs, so
/// that a fully painted volume takes little memory.
class Painted {
public:
    struct Run {
        std::int64_t offset = 0;
        std::int32_t length = 0;
        std::uint8_t label = 0;
        bool operator==(const Run&) const = default;
    };

    /// It only serves a range-based `for`.
    struct Cursor {
        std::vector<Run>::const_iterator run;
        std::int32_t within = 0;

        PaintedVoxel operator*() const { return {run->offset + within, run->label}; }
        Cursor& operator++() {
            if (++within == run->length) *this = {run + 1};
            return *this;
        }
        bool operator==(const Cursor&) const = default;
    };

    Painted() = default;
    Painted(std::initializer_list<PaintedVoxel> voxels) { add_unordered(voxels); }

    /// These take voxels that lie after all that are there. Of several entries for one voxel, the first counts.
    void push_back(const PaintedVoxel& voxel) { add_run(voxel.offset, 1, voxel.label); }
    void add_run(std::int64_t offset, std::int32_t length, std::uint8_t label);
    void add_unordered(std::vector<PaintedVoxel> voxels);

    [[nodiscard]] Cursor begin() const { return {runs_.begin()}; }
    [[nodiscard]] Cursor end() const { return {runs_.end()}; }
    [[nodiscard]] const std::vector<Run>& runs() const { return runs_; }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return runs_.empty(); }
    [[nodiscard]] std::vector<PaintedVoxel> voxels() const;
    /// Those from the offset `first` up to `end`, with `base` taken off their offsets.
    [[nodiscard]] Painted between(std::int64_t first, std::int64_t end, std::int64_t base = 0) const;

    bool operator==(const Painted&) const = default;

private:
    std::vector<Run> runs_;
    std::size_t size_ = 0;
};

struct NamedStrokes {
    Painted painted;
    /// Of those classes that have one.
    std::vector<LabelName> names;
};

/// The class that has the role of the background, or else is named so; 0 if there is none.
std::uint32_t background_among(const std::vector<LabelName>& names);

/// Reads strokes from a label volume, where 0 is unpainted. It must lie on `grid`, or be a box of that grid's voxels in
/// patient space, as 3D Slicer saves a segmentation that is cropped to its extent. Errors tell `name`, unless it is
/// empty.
NamedStrokes read_strokes(Reader& reader, const Grid& grid, const std::string& name = "");

/// Moves strokes from the original grid to that of a result, which may be cropped, resampled or resliced.
Painted carried_over(const Painted& painted, const Header& result);

Volume as_label_volume(const Painted& painted, const Grid& grid, const std::vector<LabelName>& names = {});

}  // namespace voxwright
