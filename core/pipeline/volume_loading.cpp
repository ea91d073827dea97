#include "core/pipeline/volume_loading.hpp"

#include <algorithm>

namespace voxwright {

namespace {

class SlabsReader : public Reader {
public:
    explicit SlabsReader(Slabs volume) : volume_(std::move(volume)) {}

    [[nodiscard]] const Header& header() const override { return volume_.header; }
    void read(std::int64_t first, std::span<std::byte> slices) override {
        volume_.is_whole() ? read_slices(volume_.device(), volume_.whole(), first, slices)
                           : volume_.store().read(first, slices);
    }

private:
    Slabs volume_;
};

}  // namespace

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
    writer.progress = {.should_stop = progress.should_stop};
    writer.finish();
}

void hand_to_first(const Slabs& volume, Writer* writer, const Progress& progress) {
    Ranks& ranks = volume.ranks();
    const std::int64_t depth = std::max<std::int64_t>((4 << 20) / volume.header.slice_bytes(), 1);
    for (int rank = 0; rank < ranks.count(); ++rank) {
        const Slices held = volume.slices_of(rank);
        for (std::int64_t first = held.first; first < held.end(); first += depth) {
            progress.check();
            Ranks::Message own(
                rank == ranks.own() ? Slices{first, depth}.within(held).count * volume.header.slice_bytes() : 0);
            volume.store().read(first, own);
            const std::vector<Ranks::Message> messages = ranks.gather(std::move(own));
            if (writer != nullptr) writer->write(messages[rank]);
        }
    }
}

std::shared_ptr<SliceStore> store_of(const std::shared_ptr<Reader>& reader) {
    return std::make_shared<SliceStore>(
        reader->header(), [reader](std::int64_t first, std::span<std::byte> slices) { reader->read(first, slices); },
        nullptr);
}

Slabs load_beside(const Slabs& volume, const std::shared_ptr<Reader>& reader) {
    if (volume.is_whole()) return {volume.device(), load_volume(volume.device(), *reader, volume.device().progress())};
    return volume.like(reader->header(), store_of(reader));
}

std::unique_ptr<Reader> reader_of(const Slabs& volume) {
    return std::make_unique<SlabsReader>(volume);
}

}  // namespace voxwright
