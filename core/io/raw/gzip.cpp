#include "core/io/raw/gzip.hpp"

#include <algorithm>
#include <cstring>

#include "core/error.hpp"

namespace voxwright {

namespace {

constexpr std::size_t buffer_bytes = 1 << 18;
constexpr std::size_t most_bytes_per_call = 1 << 30;  // ISA-L counts in 32 bits

}  // namespace

GzipReader::GzipReader(std::FILE* file)
    : file_(file), packed_(buffer_bytes), stream_(std::make_unique<inflate_state>()) {
    isal_inflate_init(stream_.get());
    stream_->next_in = packed_.data();
}

// ISA-L's state holds its own window, and points only at the caller's buffers.
GzipReader::GzipReader(std::FILE* file, const Checkpoint& checkpoint)
    : file_(file),
      packed_(buffer_bytes),
      stream_(std::make_unique<inflate_state>(checkpoint.stream)),
      member_ended_(checkpoint.member_ended) {
    fseeko(file_, checkpoint.file_offset, SEEK_SET);
    stream_->next_in = packed_.data();
    stream_->avail_in = 0;
}

GzipReader::Checkpoint GzipReader::checkpoint() const {
    return {*stream_, ftello(file_) - stream_->avail_in, member_ended_};
}

void GzipReader::refill() {
    const std::size_t left = stream_->avail_in;
    std::memmove(packed_.data(), stream_->next_in, left);
    stream_->next_in = packed_.data();
    stream_->avail_in = static_cast<std::uint32_t>(left + std::fread(&packed_[left], 1, packed_.size() - left, file_));
}

std::size_t GzipReader::unpack(std::span<std::byte> target) {
    // Parallel compressors write several members in a row. ISA-L must get the header of each in one piece.
    if (stream_->avail_in == 0 || (member_ended_ && stream_->avail_in < buffer_bytes / 2)) refill();
    if (member_ended_) {
        isal_inflate_reset(stream_.get());
        stream_->crc_flag = *stream_->next_in == 0x1f ? ISAL_GZIP : ISAL_ZLIB;
    }
    const bool has_input = stream_->avail_in > 0;
    const auto room = static_cast<std::uint32_t>(std::min(target.size(), most_bytes_per_call));
    stream_->next_out = reinterpret_cast<std::uint8_t*>(target.data());
    stream_->avail_out = room;
    if (isal_inflate(stream_.get()) != ISAL_DECOMP_OK) throw Error("its compressed data is damaged");
    member_ended_ = stream_->block_state == ISAL_BLOCK_FINISH;
    if (!has_input && !member_ended_ && stream_->avail_out == room)
        throw Error("the file is cut off before the end of its compressed data");
    return room - stream_->avail_out;
}

void GzipReader::read(std::span<std::byte> target) {
    while (!target.empty()) target = target.subspan(unpack(target));
}

void GzipReader::skip(std::int64_t bytes) {
    std::vector<std::byte> passed(std::min<std::size_t>(bytes, buffer_bytes));
    for (; bytes > 0; bytes -= std::ssize(passed)) read(std::span(passed).first(std::min(bytes, std::ssize(passed))));
}

void GzipReader::verify_end() {
    std::byte more{};
    while (!member_ended_) {
        if (unpack({&more, 1}) > 0) throw Error("its compressed data is damaged, or longer than its header says");
    }
}

void ByteWriter::start_packing() {
    workspace_.resize(ISAL_DEF_LVL1_DEFAULT);
    packed_.resize(buffer_bytes);
    stream_ = std::make_unique<isal_zstream>();
    isal_deflate_init(stream_.get());
    stream_->gzip_flag = IGZIP_GZIP;
    stream_->level = 1;
    stream_->level_buf = workspace_.data();
    stream_->level_buf_size = static_cast<std::uint32_t>(workspace_.size());
}

void ByteWriter::write(std::span<const std::byte> bytes) {
    if (!stream_) return file_.write(bytes);
    for (std::size_t done = 0; done < bytes.size(); done += most_bytes_per_call)
        pack(bytes.subspan(done, std::min(bytes.size() - done, most_bytes_per_call)), false);
}

void ByteWriter::finish() {
    if (stream_) pack({}, true);
    file_.commit();
}

void ByteWriter::pack(std::span<const std::byte> bytes, bool is_last) {
    // ISA-L does not modify its input.
    stream_->next_in = const_cast<std::uint8_t*>(reinterpret_cast<const std::uint8_t*>(bytes.data()));
    stream_->avail_in = static_cast<std::uint32_t>(bytes.size());
    stream_->end_of_stream = is_last ? 1 : 0;
    while (is_last ? stream_->internal_state.state != ZSTATE_END : stream_->avail_in > 0) {
        stream_->next_out = packed_.data();
        stream_->avail_out = static_cast<std::uint32_t>(packed_.size());
        if (isal_deflate(stream_.get()) != COMP_OK) throw std::logic_error("ISA-L refused its settings.");
        file_.write(std::as_bytes(std::span(packed_).first(packed_.size() - stream_->avail_out)));
    }
}

}  // namespace voxwright
