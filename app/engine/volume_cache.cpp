#include "app/engine/volume_cache.hpp"

#include <algorithm>

#include "app/engine/project/whole_scan.hpp"
#include "core/compute/device.hpp"
#include "core/io/layered_reader.hpp"
#include "core/io/subvolume.hpp"
#include "core/pipeline/volume_loading.hpp"

namespace voxwright {

std::shared_ptr<const DeviceVolume> VolumeCache::load(const Source& source, const Progress& progress) {
    return find_or_read(source, nullptr, progress);
}

std::shared_ptr<const DeviceVolume> VolumeCache::load_frame(const Source& source, const Header& first,
                                                            const Progress& progress) {
    return find_or_read(source, &first, progress);
}

std::int64_t VolumeCache::bytes() const {
    std::int64_t sum = 0;
    for (const Entry& entry : entries_) sum += device_bytes(entry.volume->header);
    return sum;
}

void VolumeCache::make_room(std::int64_t wanted) {
    while (!entries_.empty() && entries_.front().round != round_ && bytes() + wanted > device_.memory().budget / 4)
        entries_.pop_front();
}

std::shared_ptr<const DeviceVolume> VolumeCache::find_or_read(const Source& source, const Header* like,
                                                              const Progress& progress) {
    const auto known = std::ranges::find_if(entries_, [&](const Entry& entry) {
        return entry.source.path == source.path && entry.source.options == source.options &&
               entry.source.subvolume == source.subvolume;
    });
    // What has been read stays in view if its file goes away.
    if (known != entries_.end() && !known->stamps.are_unchanged() && FileStamp::of(source.path)) {
        entries_.erase(known);
        series_readers_.erase(source.path);
    } else if (known != entries_.end()) {
        known->round = round_;
        entries_.splice(entries_.end(), entries_, known);
        return entries_.back().volume;
    }

    std::shared_ptr<Reader> reader =
        open_all_layers(source.path, {.should_stop = progress.should_stop}, source.options);
    if (source.times > 1) series_readers_[source.path] = reader;
    if (source.subvolume) {
        reader = subvolume_of(reader, *source.subvolume);
    } else if (like == nullptr && !fits_for_work(device_, reader->header())) {
        reader = subvolume_of(reader, overview_of(device_, reader->header().grid));
    }
    Header header = reader->header();
    if (source.options.is_labels && header.kind == Kind::intensity) header.kind = Kind::labels;
    if (like != nullptr) {
        if (header.grid.size != like->grid.size)
            throw Error("Time point {} has {} voxels, and the scan {}.", source.time(), describe(header.grid.size),
                        describe(like->grid.size));
        header.kind = like->kind;
        header.appearance = like->appearance;
    }
    make_room(device_bytes(header));
    const auto volume =
        std::make_shared<DeviceVolume>(DeviceVolume{header, load_volume(device_, *reader, progress).block});
    reader->check_unchanged();
    return entries_.emplace_back(Entry{source, volume, round_, FileStamps(reader->files())}).volume;
}

}  // namespace voxwright
