#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/grid.hpp"
#include "core/voxel_type.hpp"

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
    /// Counted from 0.
    std::int64_t channel = 0;
    std::int64_t time = 0;
    /// Whether tilted and unevenly spaced slices are resampled onto a regular, orthogonal grid.
    bool regrids = true;
    /// Whether a header may name data outside its own folder.
    bool allows_outside = false;
    std::optional<RawLayout> raw;
    /// Strokes keep all their label values, including that of a recorded background.
    bool is_strokes = false;
    /// Whether the voxels are labels, whatever the file says. Reading must then neither round nor interpolate them.
    bool is_labels = false;

    bool operator==(const OpenOptions&) const = default;
};

/// The series, channels and time points that a file offers.
struct Choices {
    struct Series {
        std::string key;
        std::string title;
    };

    /// The selected series comes first.
    std::vector<Series> series;
    std::int64_t channels = 1;
    std::int64_t times = 1;

    /// Throws if the options ask for a channel or time point that does not exist. Otherwise adds warnings that say
    /// which were selected.
    void take(const OpenOptions& options, std::vector<std::string>& warnings) const;
    /// The text shared by all warnings about a choice, between the selected item and the flag that selects another.
    static constexpr std::string_view wording = " was taken, and --";
};

}  // namespace voxwright
