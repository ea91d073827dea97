#include "app/engine/project/scan_source.hpp"

#include <algorithm>
#include <cmath>

#include "app/engine/catalogue.hpp"
#include "app/engine/project/project.hpp"
#include "core/io/checksum.hpp"
#include "core/io/format_detection.hpp"
#include "core/io/subvolume.hpp"
#include "core/pipeline/input_kind.hpp"
#include "core/pipeline/volume_loading.hpp"

namespace voxwright {

Source Source::at_time(std::int64_t time) const {
    Source source = *this;
    if (times > 1) source.options.time = std::min(time, times - 1);
    return source;
}

void keep_former_grid(Source& source, const Path& file, Warnings& warnings) {
    if (loses_shear(file, source.options)) source.options.regrids = false;
    Header present;
    try {
        present = open_volume(file, {}, source.options)->header();
    } catch (const Error&) {
        return;  // loading tells of it
    }
    // Rounded positions passed for uneven ones, and were regridded to a few slices more or fewer.
    const Index3& former = source.subvolume ? source.whole_size : source.size;
    const Index3& size = present.grid.size;
    const std::int64_t difference = std::abs(former[2] - size[2]);
    if (!present.dicom_source || former[0] != size[0] || former[1] != size[1] || difference == 0 ||
        2 * difference > size[2])
        return;
    source.options.slices = former[2];
    warnings.emplace_back(fmt::format(
        "The scan has {} slices, and the scene was made on {}; it was interpolated to those, over the same extent.",
        size[2], former[2]));
}

std::uint32_t checksum_of(Reader& reader, const Progress& progress) {
    ChecksumReader summing(reader);
    for_each_slab(reader.header(), progress,
                  [&](std::int64_t first, std::span<std::byte> slices) { summing.read(first, slices); });
    return summing.checksum();
}

std::uint32_t checksum_of(const Source& source, const Progress& progress) {
    OpenOptions options = source.options;
    options.is_strokes = true;
    std::shared_ptr<Reader> reader = open_volume(source.path, {}, options);
    if (source.subvolume) reader = subvolume_of(reader, *source.subvolume);
    return checksum_of(*reader, progress);
}

std::shared_ptr<const DeviceVolume> load_source(Device& device, std::shared_ptr<Reader> reader, Source& source,
                                                const Progress& progress) {
    const Index3 whole = reader->header().grid.size;
    source.times = reader->choices().times;
    if (const Index3 known = std::exchange(source.whole_size, whole);
        source.subvolume && known != Index3{} && known != whole)
        throw Error("'{}' has {} voxels, but the region is one of a scan of {}.", source.path.string(), describe(whole),
                    describe(known));
    if (source.subvolume) reader = subvolume_of(reader, *source.subvolume);
    const Header header = inspected_header(*reader, {.should_stop = progress.should_stop});
    ChecksumReader summing(*reader);
    auto volume =
        std::make_shared<const DeviceVolume>(DeviceVolume{header, load_volume(device, summing, progress).block});
    reader->check_unchanged();
    source.size = reader->header().grid.size;
    // A background that the file records is read as 0, but scenes hold the checksum of what it stores.
    source.checksum = reader->former_background() != 0 ? checksum_of(source) : summing.checksum();
    return volume;
}

std::vector<Path> files_of_project(const Source& source, const Project& project) {
    Recipe steps;
    steps.reserve(project.stack.size());
    for (const StackEntry& entry : project.stack) steps.push_back(entry.invocation);
    std::vector<Path> files = files_of_steps(steps);
    std::ranges::move(files_of_volume(source.path, source.options), std::back_inserter(files));
    if (!project.compared_file.empty())
        std::ranges::move(files_of_volume(project.compared_file, {}), std::back_inserter(files));
    for (const ProjectLayer& layer : project.layers) {
        if (layer.file.empty()) continue;
        const Source own = layer.source(source, {}, 0);
        std::ranges::move(files_of_volume(own.path, own.options), std::back_inserter(files));
    }
    return files;
}

}  // namespace voxwright
