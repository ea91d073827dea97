#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/grid.hpp"
#include "core/label_colour.hpp"
#include "core/voxel_type.hpp"
#include "core/warning.hpp"

namespace voxwright {

/// The layout of a file without a header.
struct RawLayout {
    Index3 size{1, 1, 1};
    VoxelType type = VoxelType::uint8;
    bool is_big_endian = false;
    std::int64_t skipped_bytes = 0;

    /// Parses tokens such as "64x48x12", "uint16", "big" and "skip=512" in a text or a file name.
    static std::optional<RawLayout> find_in(std::string_view text);
    [[nodiscard]] std::string text() const;
    bool operator==(const RawLayout&) const = default;
};

struct OpenOptions {
    /// A key of `Choices::series`, a series' UID or its description; by default, the largest.
    std::string series;
    /// Counted from 0; by default the first. The layers of a segmentation are its channels.
    std::optional<std::int64_t> channel;
    std::optional<std::int64_t> time;
    /// Whether sheared grids and unevenly spaced slices are resampled onto a regular, orthogonal grid.
    bool regrids = true;
    /// Interpolates this many slices over the same extent, for a scene that was made on those.
    std::optional<std::int64_t> slices;
    /// Whether a header may name data outside its own folder.
    bool allows_outside = false;
    std::optional<RawLayout> raw;
    /// Strokes keep all their label values, including that of a recorded background.
    bool is_strokes = false;
    /// Whether the voxels are labels, whatever the file says. Reading must then neither round nor interpolate them.
    bool is_labels = false;
    /// Whether labels are asked for. A folder of DICOM files then stands for its segmentation, and not for its images.
    bool wants_labels = false;
    /// The grid of the scan that the file is laid over. Contours, which have no grid of their own, are filled on it.
    std::optional<Grid> scan_grid;

    /// What also applies to the other files that a recipe reads over this one.
    [[nodiscard]] OpenOptions for_second_file() const {
        return {.regrids = regrids, .allows_outside = allows_outside, .scan_grid = scan_grid};
    }
    bool operator==(const OpenOptions&) const = default;
};

/// The series, channels and time points that a file offers.
struct Choices {
    struct Series {
        std::string key;
        std::string title;
    };
    struct Channel {
        /// Empty if the file gives none.
        std::string name;
        std::optional<Colour> colour;
    };

    /// The selected series comes first.
    std::vector<Series> series;
    std::int64_t channels = 1;
    std::int64_t times = 1;
    /// Whether the channels are the layers of a segmentation, whose segments overlap.
    bool has_layers = false;
    /// Empty, or one for each channel.
    std::vector<Channel> channel_details;
    /// From one time point to the next, if the file tells.
    std::optional<double> seconds_between_times;

    /// Throws if the options ask for a channel or time point that does not exist. Otherwise adds warnings that say
    /// which were taken, where the options do not.
    void take(const OpenOptions& options, Warnings& warnings) const;
};

}  // namespace voxwright
