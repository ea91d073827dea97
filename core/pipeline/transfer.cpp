#include "core/pipeline/transfer.hpp"

namespace voxwright {

DeviceVolume load_volume(Device& device, Reader& reader, const Progress& progress) {
    const Header& header = reader.header();
    DeviceVolume volume{header, allocate_block(device, header.type, {.size = header.grid.size})};
    for_each_slab(header, progress, [&](std::int64_t first, std::span<std::byte> slices) {
        reader.read(first, slices);
        write_slices(device, volume.block, first, slices);
    });
    return volume;
}

void save_volume(Device& device, const DeviceVolume& volume, Writer& writer, const Progress& progress) {
    for_each_slab(volume.header, progress, [&](std::int64_t first, std::span<std::byte> slices) {
        read_slices(device, volume.block, first, slices);
        writer.write(slices);
    });
    writer.finish();
}

}  // namespace voxwright
