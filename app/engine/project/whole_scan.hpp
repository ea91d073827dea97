#pragma once

#include <deque>

#include "app/engine/project/scan_source.hpp"
#include "core/pipeline/task.hpp"

namespace voxwright {

/// Whether a scan leaves room for a step's result and the textures.
bool fits_for_work(const Device& device, const Header& header);
/// The most voxels that a subvolume may have, so that any stack runs on it and it can be drawn.
std::int64_t voxels_to_work_on(const Device& device);
/// The whole scan at a reduced resolution.
Subvolume overview_of(const Device& device, const Grid& grid);

/// A scan of which only a subvolume is on the device.
struct WholeScan {
    struct Statistics {
        /// The steps that they are after, and the sources that those read beside the scan.
        Recipe steps;
        std::vector<SourceRef> sources;
        GlobalStatistics values;
    };
    using KnownStatistics = std::deque<Statistics>;

    Path path;
    OpenOptions options;
    Header header;
    Subvolume subvolume;
    /// Each costs passes over the file, so the next subvolume shares them. Only the worker uses them.
    std::shared_ptr<KnownStatistics> known_statistics = std::make_shared<KnownStatistics>();

    /// Null if the source is open whole.
    static std::shared_ptr<WholeScan> of(const Source& source, const Header& header);
    /// The voxels within a box of the subvolume, which is given in shares of its sides.
    [[nodiscard]] Box box_within(const Vector3& low, const Vector3& high) const;
    /// As many voxels as fit, around one of the subvolume.
    [[nodiscard]] Box box_around(const Index3& voxel, std::int64_t most_voxels) const;

    /// Of a node's input, for all of the scan. Null if it does not need them, or if painting leads to that input.
    [[nodiscard]] const GlobalStatistics* statistics_for(Device& device, const Graph& graph, const Node& node) const;
};

}  // namespace voxwright
