#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "core/io/gzip.hpp"
#include "core/io/nrrd.hpp"
#include "core/io/nrrd_header.hpp"
#include "core/text.hpp"

namespace voxwright {

namespace {

/// Reads raw and gzip data piece by piece, which Teem cannot.
class StreamingReader : public Reader {
public:
    StreamingReader(Header header, TeemFile file)
        : header_(std::move(header)),
          data_(std::move(file.data)),
          start_(ftello(data_.get())),
          compressed_(file.state->encoding == nrrdEncodingGzip),
          skipped_(file.state->byteSkip),
          swapped_(file.state->endian != airEndianUnknown && file.state->endian != airMyEndian()) {
        struct stat status {};
        fstat(fileno(data_.get()), &status);
        const std::int64_t stored = status.st_size - start_;
        constexpr std::int64_t best_gzip_ratio = 1032;
        if (header_.bytes() > stored * (compressed_ ? best_gzip_ratio : 1)) {
            throw Error("the file is cut off, with {} bytes of data for voxels that take {}", stored, header_.bytes());
        }
    }

    [[nodiscard]] const Header& header() const override { return header_; }

    void read(std::int64_t first, std::span<std::byte> slices) override {
        const std::int64_t offset = first * header_.slice_bytes();
        if (compressed_) {
            unpack(offset, slices);
        } else if (fseeko(data_.get(), start_ + offset, SEEK_SET) != 0 ||
                   std::fread(slices.data(), 1, slices.size(), data_.get()) != slices.size()) {
            throw Error("the file is cut off before its last voxel");
        }
        const std::int64_t width = bytes_per_voxel(header_.type);
        for (auto voxel = slices.begin(); swapped_ && voxel != slices.end(); voxel += width) {
            std::reverse(voxel, voxel + width);
        }
    }

private:
    void unpack(std::int64_t offset, std::span<std::byte> slices) {
        if (!gzip_ || offset < unpacked_) {
            fseeko(data_.get(), start_, SEEK_SET);
            gzip_ = std::make_unique<GzipReader>(data_.get());
            unpacked_ = -skipped_;
        }
        gzip_->skip(offset - unpacked_);
        gzip_->read(slices);
        unpacked_ = offset + std::ssize(slices);
        if (unpacked_ == header_.bytes()) gzip_->verify_end();
    }

    Header header_;
    File data_;
    std::int64_t start_;
    bool compressed_;
    std::int64_t skipped_;  // counts unpacked bytes; in raw data Teem has already passed them
    bool swapped_;
    std::unique_ptr<GzipReader> gzip_;
    std::int64_t unpacked_ = 0;
};

/// For the rarer kinds of NRRD: Teem loads the whole file, and the voxels are picked from that.
class LoadedReader final : public Reader {
public:
    LoadedReader(NrrdLayout layout, TeemFile file) : layout_(std::move(layout)), file_(std::move(file)) {
        if (nrrdElementSize(file_.nrrd.get()) == 8) narrow_type();
    }

    [[nodiscard]] const Header& header() const override { return layout_.header; }

    void read(std::int64_t first, std::span<std::byte> slices) override {
        const Index3& size = header().grid.size;
        with_type(header().type, [&]<typename T>(T) {
            std::int64_t offset = offset_of({0, 0, first}, size);
            for (T& voxel : writable_voxels_in<T>(slices)) voxel = static_cast<T>(value_at(offset++));
        });
    }

private:
    [[nodiscard]] double value_at(std::int64_t offset) const {
        const auto [x, y, z] = voxel_at(offset, header().grid.size);
        const Index3& strides = layout_.strides;
        return nrrdDLookup[file_.nrrd->type](file_.nrrd->data, x * strides[0] + y * strides[1] + z * strides[2]);
    }

    void narrow_type() {
        bool fits_int32 = file_.nrrd->type != nrrdTypeDouble;
        bool fits_uint32 = fits_int32;
        bool fits_float = true;
        for (std::int64_t offset = 0; offset < voxel_count(header().grid.size); ++offset) {
            const double value = value_at(offset);
            fits_int32 &= value >= lowest_value(VoxelType::int32) && value <= highest_value(VoxelType::int32);
            fits_uint32 &= value >= 0 && value <= highest_value(VoxelType::uint32);
            fits_float &= std::isnan(value) || static_cast<double>(static_cast<float>(value)) == value;
        }
        if (fits_int32 || fits_uint32) {
            layout_.header.type = fits_int32 ? VoxelType::int32 : VoxelType::uint32;
        } else if (!fits_float) {
            layout_.header.warnings.emplace_back("The file's 64-bit values were rounded to float32.");
        }
    }

    NrrdLayout layout_;
    TeemFile file_;
};

std::unique_ptr<Reader> open_nrrd(const Path& path, const Progress& progress) {
    TeemFile file = read_teem_header(path);
    NrrdLayout layout = interpret_nrrd_header(*file.nrrd);
    const NrrdIoState& state = *file.state;
    const bool streams =
        state.encoding == nrrdEncodingRaw || (state.encoding == nrrdEncodingGzip && state.byteSkip >= 0);
    if (layout.is_plain && streams && file.data) {
        return std::make_unique<StreamingReader>(std::move(layout.header), std::move(file));
    }

    const auto bytes = static_cast<std::int64_t>(nrrdElementNumber(file.nrrd.get()) * nrrdElementSize(file.nrrd.get()));
    if (bytes > sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGE_SIZE) / 2) {
        throw Error("its header claims {}, and NRRD of this kind must fit in half the memory", describe_bytes(bytes));
    }
    progress.check();
    return std::make_unique<LoadedReader>(std::move(layout), read_teem_whole(path));
}

// Teem by itself would take any table of numbers for a volume.
bool is_nrrd(const Path& /*path*/, std::string_view start) {
    return start.starts_with("NRRD000") || start.starts_with("NRRD00.01");
}

}  // namespace

constinit const Format nrrd_format{
    .name = "NRRD", .recognises = is_nrrd, .open = open_nrrd, .extension = ".nrrd", .create = create_nrrd};

}  // namespace voxwright
