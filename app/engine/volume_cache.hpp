#pragma once

#include <list>
#include <map>
#include <memory>

#include "app/engine/project/scan_source.hpp"
#include "core/compute/block.hpp"
#include "core/io/files/file_stamps.hpp"

namespace voxwright {

/// The layers and time points that are on the device beside the open scan. Each is read when it is first needed, and
/// again when its file has changed. They may take a quarter of the memory budget, beyond which those go that were used
/// the longest ago.
class VolumeCache {
public:
    explicit VolumeCache(Device& device) : device_(device) {}

    [[nodiscard]] Device& device() const { return device_; }

    /// A volume that is too large for the device comes as a reduced overview.
    std::shared_ptr<const DeviceVolume> load(const Source& source, const Progress& progress);
    /// Another time point of the scan `first`, whose voxels are of the same kind. Throws unless it has the same size.
    std::shared_ptr<const DeviceVolume> load_frame(const Source& source, const Header& first, const Progress& progress);

    /// What has been loaded since the last call is needed together, and has stayed whatever the budget.
    void begin_round() { ++round_; }
    void clear() {
        entries_.clear();
        series_readers_.clear();
    }
    [[nodiscard]] std::int64_t bytes() const;

private:
    struct Entry {
        Source source;
        std::shared_ptr<const DeviceVolume> volume;
        std::int64_t round = 0;
        FileStamps stamps;
    };

    std::shared_ptr<const DeviceVolume> find_or_read(const Source& source, const Header* like,
                                                     const Progress& progress);
    void make_room(std::int64_t wanted);

    Device& device_;
    /// The last one was used last.
    std::list<Entry> entries_;
    /// While one reader of a file lives, its other time points open sooner.
    std::map<Path, std::shared_ptr<Reader>> series_readers_;
    std::int64_t round_ = 0;
};

}  // namespace voxwright
