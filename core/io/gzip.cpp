#include "core/io/gzip.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace voxwright {

namespace {

constexpr std::size_t buffer_bytes = 1 << 18;
constexpr std::size_t most_bytes_per_call = 1 << 30;  // zlib counts in 32 bits
constexpr int gzip_window = 16 + MAX_WBITS;
constexpr int gzip_or_zlib_window = 32 + MAX_WBITS;

}  // namespace

GzipReader::GzipReader(std::FILE* file) : file_(file), packed_(buffer_bytes) {
    if (inflateInit2(&stream_, gzip_or_zlib_window) != Z_OK) throw std::bad_alloc();
}

GzipReader::~GzipReader() {
    inflateEnd(&stream_);
}

std::size_t GzipReader::unpack(std::span<std::byte> target) {
    // Parallel compressors write several members in a row.
    if (member_ended_) inflateReset(&stream_);
    if (stream_.avail_in == 0) {
        stream_.next_in = packed_.data();
        stream_.avail_in = static_cast<uInt>(std::fread(packed_.data(), 1, packed_.size(), file_));
    }
    const auto room = static_cast<uInt>(std::min(target.size(), most_bytes_per_call));
    stream_.next_out = reinterpret_cast<Bytef*>(target.data());
    stream_.avail_out = room;
    const int status = inflate(&stream_, Z_NO_FLUSH);
    if (status == Z_BUF_ERROR) throw Error("the file is cut off before the end of its compressed data");
    if (status != Z_OK && status != Z_STREAM_END) throw Error("its compressed data is damaged");
    member_ended_ = status == Z_STREAM_END;
    return room - stream_.avail_out;
}

void GzipReader::read(std::span<std::byte> target) {
    while (!target.empty()) target = target.subspan(unpack(target));
}

void GzipReader::skip(std::int64_t bytes) {
    std::vector<std::byte> passed(buffer_bytes);
    for (; bytes > 0; bytes -= std::ssize(passed)) read(std::span(passed).first(std::min(bytes, std::ssize(passed))));
}

void GzipReader::verify_end() {
    std::byte more{};
    while (!member_ended_) {
        if (unpack({&more, 1}) > 0) throw Error("its compressed data is damaged, or longer than its header says");
    }
}

GzipWriter::GzipWriter(AtomicFile& file) : file_(file), packed_(buffer_bytes) {
    if (deflateInit2(&stream_, Z_BEST_SPEED, Z_DEFLATED, gzip_window, 8, Z_DEFAULT_STRATEGY) != Z_OK) {
        throw std::bad_alloc();
    }
}

GzipWriter::~GzipWriter() {
    deflateEnd(&stream_);
}

void GzipWriter::write(std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const std::size_t piece = std::min(bytes.size(), most_bytes_per_call);
        stream_.next_in = reinterpret_cast<const Bytef*>(bytes.data());
        stream_.avail_in = static_cast<uInt>(piece);
        drain(Z_NO_FLUSH);
        bytes = bytes.subspan(piece);
    }
}

void GzipWriter::finish() {
    drain(Z_FINISH);
}

void GzipWriter::drain(int flush) {
    do {
        stream_.next_out = reinterpret_cast<Bytef*>(packed_.data());
        stream_.avail_out = static_cast<uInt>(packed_.size());
        deflate(&stream_, flush);
        file_.write(std::span(packed_).first(packed_.size() - stream_.avail_out));
    } while (stream_.avail_out == 0);
}

}  // namespace voxwright
