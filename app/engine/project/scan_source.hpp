#pragma once

#include "core/compute/block.hpp"
#include "core/compute/device.hpp"
#include "core/io/format.hpp"

namespace voxwright {

struct Project;

/// Where the open scan came from, and how to recognise it again.
struct Source {
    Path path;
    OpenOptions options;
    /// The size and checksum of the voxels that are on the device.
    Index3 size{};
    std::uint32_t checksum = 0;
    /// Set for a scan that is too large to be there whole.
    std::optional<Subvolume> subvolume;
    Index3 whole_size{};
    /// How many time points its file has.
    std::int64_t times = 1;

    /// The time point of the voxels.
    [[nodiscard]] std::int64_t time() const { return options.time.value_or(0); }
    /// The same volume at another time point, if it has several.
    [[nodiscard]] Source at_time(std::int64_t time) const;
};

/// Fills in the source's sizes and checksum. Throws if its subvolume was cut from a scan of another size.
std::shared_ptr<const DeviceVolume> load_source(Device& device, std::shared_ptr<Reader> reader, Source& source,
                                                const Progress& progress);

/// Of the voxels as the file stores them, without the device.
std::uint32_t checksum_of(const Source& source, const Progress& progress = {});
std::uint32_t checksum_of(Reader& reader, const Progress& progress = {});

/// For a scene of version 1: sets the options that give the grid on which its strokes lie, where readers now make
/// another.
void keep_former_grid(Source& source, const Path& file, Warnings& warnings);

/// Every file that the volume, the layers and the steps read, also steps that are switched off or not shown.
std::vector<Path> files_of_project(const Source& source, const Project& project);

}  // namespace voxwright
