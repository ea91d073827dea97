#pragma once

#include <deque>

#include "core/compute/block.hpp"
#include "core/io/format.hpp"
#include "core/pipeline/input_kind.hpp"
#include "core/pipeline/task.hpp"

namespace voxwright {

struct Project;

/// Where a volume came from, and how to know it again.
struct Source {
    Path path;
    OpenOptions options;
    /// These two are of what is on the device.
    Index3 size{};
    std::uint32_t checksum = 0;
    /// Set for a scan that is too large to be there whole.
    std::optional<Subvolume> subvolume;
    Index3 whole_size{};
};

/// Fills in the source's sizes and checksum. Throws if an excerpt was one of another scan.
std::shared_ptr<const DeviceVolume> load_source(Device& device, std::shared_ptr<Reader> reader, Source& source,
                                                const Progress& progress);

/// Every file that the volume and the steps read, also steps that are switched off or not shown.
std::vector<Path> files_of_work(const Source& source, const Project& work);

/// Whether a scan leaves room for a step's result and the textures.
bool fits_for_work(const Device& device, const Header& header);
/// The most that an excerpt may have, so that any stack runs on it and is drawn.
std::int64_t voxels_to_work_on(const Device& device);
/// A first look at all of a scan.
Subvolume overview_of(const Device& device, const Grid& grid);

/// A scan of which only an excerpt is on the device.
struct WholeScan {
    using KnownStatistics = std::deque<std::pair<Recipe, GlobalStatistics>>;

    Path path;
    OpenOptions options;
    Header header;
    Subvolume subvolume;
    /// Each takes passes over the file, so the next excerpt shares them. Only the worker uses them.
    std::shared_ptr<KnownStatistics> known_statistics = std::make_shared<KnownStatistics>();

    /// Null if the source is open whole.
    static std::shared_ptr<WholeScan> of(const Source& source, const Header& header);
    /// The voxels within a box of the excerpt, which is given in shares of its sides.
    [[nodiscard]] Box box_within(const Vector3& low, const Vector3& high) const;
    /// As many voxels as fit, around one of the excerpt.
    [[nodiscard]] Box box_around(const Index3& voxel, std::int64_t most_voxels) const;

    /// The task's reader and header are filled in.
    void perform(Device& device, Task task, ResultUse use, const Progress& progress) const;
    /// Of what the recipe gives.
    [[nodiscard]] const GlobalStatistics& global_statistics(Device& device, const Recipe& recipe,
                                                            const Progress& progress) const;
};

}  // namespace voxwright
