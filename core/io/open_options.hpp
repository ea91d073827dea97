#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/grid.hpp"
#include "core/voxel_type.hpp"

namespace voxwright {

/// What a file with no header holds.
struct RawLayout {
    Index3 size{1, 1, 1};
    VoxelType type = VoxelType::uint8;
    bool is_big_endian = false;
    std::int64_t skipped_bytes = 0;

    /// Finds such words as "64x48x12", "uint16", "big" and "skip=512" in a text or a file's name.
    static std::optional<RawLayout> find_in(std::string_view text);
    [[nodiscard]] std::string text() const;
    bool operator==(const RawLayout&) const = default;
};

struct OpenOptions {
    /// A key of `Choices::series`, a series' UID or its description; by default, the largest.
    std::string series;
    /// From 0.
    std::int64_t channel = 0;
    std::int64_t time = 0;
    /// Whether tilted and unevenly spaced slices are brought onto an even, upright grid.
    bool regrids = true;
    /// Whether a header may name data outside its own folder.
    bool allows_outside = false;
    std::optional<RawLayout> raw;
    /// Strokes keep all their numbers, also that of a recorded background.
    bool is_strokes = false;
    /// Whether the voxels are labels, whatever the file says, so that reading must neither round nor blend them.
    bool is_labels = false;

    bool operator==(const OpenOptions&) const = default;
};

/// What else a file holds.
struct Choices {
    struct Series {
        std::string key;
        std::string title;
    };

    /// The one that was taken comes first.
    std::vector<Series> series;
    std::int64_t channels = 1;
    std::int64_t times = 1;

    /// Throws if the options ask for a channel or time point that is not there, and else tells which were taken.
    void take(const OpenOptions& options, std::vector<std::string>& warnings) const;
    /// The words in every warning about a choice, after what was taken and before the flag that picks another.
    static constexpr std::string_view wording = " was taken, and --";
};

}  // namespace voxwright
