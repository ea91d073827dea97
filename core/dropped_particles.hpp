#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/grid.hpp"

namespace voxwright {

/// What measurements need to know of the particles that a size filter has removed. By default there are none.
struct DroppedParticles {
    /// The foreground's share of the sample before any were dropped.
    std::optional<double> fraction_before;
    /// Whether some were dropped for touching the border, which large ones do more often.
    bool at_border = false;
    /// A label is listed once for each of its neighbours that was dropped at the border. It is unknown once the labels
    /// have changed.
    std::optional<std::vector<std::uint32_t>> lost_contacts{std::in_place};

    /// A label file must record these too, since it holds no region or mask, and since other programs may edit its
    /// voxels and leave its header as it was.
    struct Context {
        /// What the fraction refers to, such as "region".
        std::string sample;
        /// The size of the sample's bounding box if particles were dropped at its border, and otherwise 0.
        Index3 sample_size{};
        Index3 grid_size{};
        std::int64_t labelled_voxels = 0;
        /// The sum of all voxel values. It is kept up to date only while there are lost contacts.
        std::uint64_t value_sum = 0;

        bool operator==(const Context&) const = default;
    };
    /// Without it, nothing is written to a file.
    std::optional<Context> context;
    /// Whether the voxels were in a file or in a caller's hands, and have not been compared with it since.
    bool is_unverified = false;

    [[nodiscard]] bool has_any() const { return fraction_before || at_border; }
    [[nodiscard]] bool has_lost_contacts() const { return lost_contacts && !lost_contacts->empty(); }
    bool operator==(const DroppedParticles&) const = default;
};

}  // namespace voxwright
