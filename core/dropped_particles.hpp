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
    /// Each label once for every neighbour of it that was so dropped. Unknown once the labels have changed since.
    std::optional<std::vector<std::uint32_t>> lost_contacts{std::in_place};

    /// What a label file needs besides. It holds no region or mask, and other programs may edit its voxels and leave
    /// its header as it was.
    struct Context {
        /// Such as "region".
        std::string sample;
        /// Of the least box that holds the sample.
        Index3 sample_size{};
        std::int64_t labelled_voxels = 0;
        /// Of the distinct labels, if there are lost contacts.
        std::uint64_t label_sum = 0;

        bool operator==(const Context&) const = default;
    };
    /// Without it, nothing is written to a file.
    std::optional<Context> context;
    /// Whether it comes from a file, and has not been compared with the voxels yet.
    bool is_unverified = false;

    [[nodiscard]] bool has_any() const { return fraction_before || at_border; }
    [[nodiscard]] bool has_lost_contacts() const { return lost_contacts && !lost_contacts->empty(); }
    bool operator==(const DroppedParticles&) const = default;
};

}  // namespace voxwright
