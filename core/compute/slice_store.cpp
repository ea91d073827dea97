#include "core/compute/slice_store.hpp"

#include <algorithm>

namespace voxwright {

namespace {

constexpr std::int64_t bytes_per_round = 32 << 20;

std::shared_ptr<std::byte> map_slices(Device& device, const Block& block, const Slices& slices, bool keeps_content) {
    const std::int64_t slice = block.bytes() / block.size()[2];
    return device.map(block.buffer, block.place_of(slices)[0] * slice, slices.count * slice, keeps_content);
}

}  // namespace

void SliceStore::Transfer::wait() {
    if (done.valid()) done.get();
    mapped.reset();
}

SliceStore::SliceStore(const Header& header, const Path& scratch_folder) : SliceStore(header, nullptr, nullptr) {
    file_.emplace(scratch_folder, header.slice_bytes(), header.grid.size[2]);
}

SliceStore::SliceStore(const Header& header, Source source, Sink sink)
    : row_bytes_(header.slice_bytes() / header.grid.size[1]),
      height_(header.grid.size[1]),
      source_(std::move(source)),
      sink_(std::move(sink)) {}

void SliceStore::read(std::int64_t first, std::span<std::byte> slices) {
    if (file_) {
        for (const std::int64_t bytes = height_ * row_bytes_; !slices.empty(); slices = slices.subspan(bytes))
            file_->read(first++, 0, slices.first(bytes));
        return;
    }
    const std::scoped_lock lock(source_mutex_);
    source_(first, slices);
}

void SliceStore::write(const Box& box, std::span<const std::byte> bytes) {
    if (!file_) return sink_(bytes);
    const std::int64_t band = box.size[1] * row_bytes_;

    for (std::int64_t z = 0; z < box.size[2]; ++z)
        file_->write(box.origin[2] + z, box.origin[1] * row_bytes_, bytes.subspan(z * band, band));
}

Ranks::Message SliceStore::read(const Box& box) const {
    const std::int64_t band = box.size[1] * row_bytes_;
    Ranks::Message bytes(band * box.size[2]);
    for (std::int64_t z = 0; z < box.size[2] && file_; ++z)
        file_->read(box.origin[2] + z, box.origin[1] * row_bytes_, std::span(bytes).subspan(z * band, band));
    return bytes;
}

SliceStore::Transfer SliceStore::start_reading(Device& device, const Block& block, const Slices& slices) {
    if (slices.count == 0) return {};
    Transfer transfer{map_slices(device, block, slices, false)};
    const std::int64_t pitch = block.pitch() * bytes_per_voxel(block.type);
    transfer.done = std::async(std::launch::async, [this, slices, pitch, memory = transfer.mapped.get()] {
        const std::int64_t rows = slices.count * height_;
        read(slices.first, std::span(memory, rows * row_bytes_));
        // Moves the rows to their padded positions, last row first.
        for (std::int64_t row = rows - 1; row > 0 && pitch != row_bytes_; --row)
            std::memmove(memory + row * pitch, memory + row * row_bytes_, row_bytes_);
    });
    return transfer;
}

void SliceStore::start_writing(Device& device, const Block& block, const Slices& slices) {
    writing_.wait();
    writing_.mapped = map_slices(device, block, slices, true);
    const std::int64_t pitch = block.pitch() * bytes_per_voxel(block.type);
    Box box = block.box;
    box.origin[2] = slices.first;
    box.size[2] = slices.count;
    writing_.done = std::async(std::launch::async, [this, box, pitch, memory = writing_.mapped.get()] {
        if (pitch == row_bytes_) return write(box, std::span(memory, box.size[1] * box.size[2] * pitch));
        std::vector<std::byte> rows(box.size[1] * row_bytes_);
        for (std::int64_t z = 0; z < box.size[2]; ++z) {
            for (std::int64_t y = 0; y < box.size[1]; ++y)
                std::memcpy(&rows[y * row_bytes_], memory + (z * box.size[1] + y) * pitch, row_bytes_);
            write({{0, box.origin[1], box.origin[2] + z}, {box.size[0], box.size[1], 1}}, rows);
        }
    });
}

void SliceStore::redistribute(Ranks& ranks, const Box& held, const Box& needed) {
    finish_writing();
    if (ranks.count() == 1 || !is_scratch()) return;
    const std::vector<Box> all_held = ranks.share(std::vector{held});
    const std::vector<Box> all_needed = ranks.share(std::vector{needed});
    const auto piece = [&](int from, int to, std::int64_t round) {
        Box box = intersection(all_held[from], all_needed[to]);
        if (from == to || voxel_count(box.size) == 0) return Box{};
        const std::int64_t depth =
            std::max<std::int64_t>(bytes_per_round / ranks.count() / (box.size[1] * row_bytes_), 1);
        const Slices now = Slices{box.origin[2] + round * depth, depth}.within({box.origin[2], box.size[2]});
        box.origin[2] = now.first;
        box.size[2] = now.count;
        return box;
    };
    const auto has_traffic = [&](std::int64_t round) {
        for (int pair = 0; pair < ranks.count() * ranks.count(); ++pair) {
            if (piece(pair / ranks.count(), pair % ranks.count(), round).size[2] > 0) return true;
        }
        return false;
    };
    for (std::int64_t round = 0; has_traffic(round); ++round) {
        std::vector<Ranks::Message> messages(ranks.count());
        for (int rank = 0; rank < ranks.count(); ++rank) messages[rank] = read(piece(ranks.own(), rank, round));
        messages = ranks.exchange(std::move(messages));
        for (int rank = 0; rank < ranks.count(); ++rank) write(piece(rank, ranks.own(), round), messages[rank]);
    }
}

}  // namespace voxwright
