#include "core/io/tiff/tiff_file.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include <tiffio.h>

#include "core/error.hpp"
#include "core/io/stated_kind.hpp"

namespace voxwright {

namespace {

using Class = StoredType::Class;

template <typename T>
T field(TIFF* file, ttag_t tag) {
    T value{};
    TIFFGetFieldDefaulted(file, tag, &value);
    return value;
}

int keep_complaint(TIFF* /*file*/, void* complaint, const char* /*module*/, const char* format, va_list values) {
    std::array<char, 200> text{};
    static_cast<void>(std::vsnprintf(text.data(), text.size(), format, values));
    *static_cast<std::string*>(complaint) = text.data();
    return 1;
}

/// libtiff only warns about a truncated tag. That could leave a stack without the description that counts its pages.
int keep_grave_warning(TIFF* file, void* complaint, const char* module, const char* format, va_list values) {
    return std::string_view(format).starts_with("IO error") ? keep_complaint(file, complaint, module, format, values)
                                                            : 1;
}

/// Samples that are not whole bytes are bit-packed, most significant bit first.
void copy_sample(const std::byte* row, std::int64_t index, const TiffPixels& pixels, std::byte* target) {
    if (pixels.bits == 8 * pixels.type.bytes) {
        std::memcpy(target, row + index * pixels.type.bytes, pixels.type.bytes);
        return;
    }
    std::uint16_t value = 0;
    for (std::int64_t bit = index * pixels.bits; bit < (index + 1) * pixels.bits; ++bit) {
        value = static_cast<std::uint16_t>(value << 1 | (std::to_integer<int>(row[bit / 8]) >> (7 - bit % 8) & 1));
    }
    if (pixels.type.bytes == 1) {
        *target = static_cast<std::byte>(value);
    } else {
        std::memcpy(target, &value, sizeof value);
    }
}

class TiffWriter : public Writer {
public:
    TiffWriter(const Path& path, Header header) : path_(path), header_(std::move(header)), file_(path) {
        constexpr std::int64_t most_for_classic = 3800LL << 20;
        naming([&] {
            tiff_ = std::make_unique<TiffFile>(file_.working_path(), header_.bytes() > most_for_classic ? "w8" : "w");
        });
    }

    void write(std::span<const std::byte> slices) override {
        for (; !slices.empty(); slices = slices.subspan(header_.slice_bytes())) {
            describe_page();
            std::vector<std::byte> page(slices.begin(), slices.begin() + header_.slice_bytes());
            naming([&] {
                tiff_->check(TIFFWriteEncodedStrip(tiff_->handle(), 0, page.data(), std::ssize(page)) >= 0 &&
                             TIFFWriteDirectory(tiff_->handle()) != 0);
            });
        }
    }

    void finish() override {
        tiff_.reset();
        file_.commit();
    }

private:
    void naming(const std::function<void()>& work) const {
        try {
            work();
        } catch (const Error&) {
            throw Error("Cannot write '{}': the disk is full, or does not allow it.", path_.string());
        }
    }

    void describe_page() {
        constexpr std::array formats{SAMPLEFORMAT_UINT, SAMPLEFORMAT_INT, SAMPLEFORMAT_IEEEFP};
        const Grid& grid = header_.grid;
        const auto set = [&](ttag_t tag, auto value) { TIFFSetField(tiff_->handle(), tag, value); };
        set(TIFFTAG_IMAGEWIDTH, static_cast<std::uint32_t>(grid.size[0]));
        set(TIFFTAG_IMAGELENGTH, static_cast<std::uint32_t>(grid.size[1]));
        set(TIFFTAG_ROWSPERSTRIP, static_cast<std::uint32_t>(grid.size[1]));
        set(TIFFTAG_BITSPERSAMPLE, static_cast<int>(8 * bytes_per_voxel(header_.type)));
        set(TIFFTAG_SAMPLEFORMAT, formats.at(static_cast<std::size_t>(StoredType::of(header_.type).number_class)));
        set(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
        // ImageJ assumes that uncompressed pages are contiguous, and libtiff does not write them that way.
        set(TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
        set(TIFFTAG_ZIPQUALITY, 1);
        // Centimetres are the one metric unit that both TIFF and ImageJ know.
        std::string description = fmt::format("ImageJ=1.11a\nimages={0}\nslices={0}\n", grid.size[2]);
        if (grid.physical) {
            set(TIFFTAG_RESOLUTIONUNIT, RESUNIT_CENTIMETER);
            set(TIFFTAG_XRESOLUTION, 10 / grid.spacing[0]);
            set(TIFFTAG_YRESOLUTION, 10 / grid.spacing[1]);
            description += fmt::format("unit=cm\nspacing={}\n", grid.spacing[2] / 10);
        }
        if (const auto kind = stated_kind(header_)) description += fmt::format("{}={}\n", kind_key, name_of(*kind));
        if (std::exchange(is_first_, false)) set(TIFFTAG_IMAGEDESCRIPTION, description.c_str());
    }

    Path path_;
    Header header_;
    AtomicFile file_;
    std::unique_ptr<TiffFile> tiff_;
    bool is_first_ = true;
};

}  // namespace

TiffFile::TiffFile(const Path& path, const char* mode) : path_(path) {
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                   TIFFOpenOptionsFree);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_complaint, &complaint_);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keep_grave_warning, &complaint_);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), std::int64_t{1} << 31);
    handle_ = TIFFOpenExt(path.c_str(), mode, options.get());
    check(handle_ != nullptr);
}

TiffFile::~TiffFile() {
    TIFFClose(handle_);
}

void TiffFile::check(bool succeeded) const {
    if (!succeeded)
        throw Error("the TIFF file '{}' is cut off or damaged ({})", path_.filename().string(),
                    complaint_.substr(0, complaint_.find('\n')));
}

std::vector<std::uint64_t> TiffFile::pages() {
    std::vector<std::uint64_t> found;
    while (true) {
        if ((field<std::uint32_t>(handle_, TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) == 0)
            found.push_back(TIFFCurrentDirOffset(handle_));
        if (TIFFLastDirectory(handle_) != 0) break;
        check(TIFFReadDirectory(handle_) != 0);
    }
    check(!found.empty() && !complaint_.starts_with("IO error"));
    turn_to(found.front());
    return found;
}

void TiffFile::turn_to(std::uint64_t page) {
    if (TIFFCurrentDirOffset(handle_) != page) check(TIFFSetSubDirectory(handle_, page) != 0);
}

TiffPixels TiffFile::pixels() const {
    TiffPixels pixels{
        field<std::uint32_t>(handle_, TIFFTAG_IMAGEWIDTH), field<std::uint32_t>(handle_, TIFFTAG_IMAGELENGTH),
        field<std::uint16_t>(handle_, TIFFTAG_SAMPLESPERPIXEL), field<std::uint16_t>(handle_, TIFFTAG_BITSPERSAMPLE)};
    const auto format = field<std::uint16_t>(handle_, TIFFTAG_SAMPLEFORMAT);
    const Class whole = format == SAMPLEFORMAT_INT ? Class::signed_integer : Class::unsigned_integer;
    pixels.type = {format == SAMPLEFORMAT_IEEEFP ? Class::real : whole,
                   std::bit_ceil((static_cast<unsigned>(pixels.bits) + 7) / 8)};
    const bool fills_bytes = pixels.bits == 8 * pixels.type.bytes && pixels.bits <= 64;
    const bool is_known =
        pixels.type.number_class == Class::real
            ? fills_bytes && pixels.bits >= 32
            : fills_bytes || (whole == Class::unsigned_integer && pixels.bits > 0 && pixels.bits < 16);
    if (!is_known || format > SAMPLEFORMAT_VOID)
        throw Error("its samples of {} bits are of a kind that is not supported", pixels.bits);
    check_unpacked_size(static_cast<double>(pixels.width) * static_cast<double>(pixels.height) *
                            static_cast<double>(pixels.samples * pixels.type.bytes),
                        path_);
    return pixels;
}

std::string TiffFile::description() const {
    const char* text = field<const char*>(handle_, TIFFTAG_IMAGEDESCRIPTION);
    return text != nullptr ? text : "";
}

std::vector<std::byte> TiffFile::read_sample(std::int64_t sample) const {
    if (field<std::uint16_t>(handle_, TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR) {
        if (field<std::uint16_t>(handle_, TIFFTAG_COMPRESSION) != COMPRESSION_JPEG)
            throw Error("its colours are YCbCr, which is supported only with JPEG");
        TIFFSetField(handle_, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    }
    const TiffPixels own = pixels();
    // A strip is a tile as wide as the page.
    const bool is_tiled = TIFFIsTiled(handle_) != 0;
    const std::int64_t wide = is_tiled ? field<std::uint32_t>(handle_, TIFFTAG_TILEWIDTH) : own.width;
    const std::int64_t high =
        is_tiled ? field<std::uint32_t>(handle_, TIFFTAG_TILELENGTH)
                 : std::min<std::int64_t>(field<std::uint32_t>(handle_, TIFFTAG_ROWSPERSTRIP), own.height);
    const bool is_planar = field<std::uint16_t>(handle_, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    const std::int64_t stride = is_planar ? 1 : own.samples;
    const std::int64_t row_bytes = divide_up(wide * stride * own.bits, 8);
    check(wide > 0 && high > 0);
    check_unpacked_size(static_cast<double>(row_bytes) * static_cast<double>(high), path_);

    std::vector<std::byte> piece(row_bytes * high);
    std::vector<std::byte> page(own.width * own.height * own.type.bytes);
    const std::int64_t across = divide_up(own.width, wide);
    const std::int64_t pieces = across * divide_up(own.height, high);
    for (std::int64_t index = 0; index < pieces; ++index) {
        const std::int64_t left = index % across * wide;
        const std::int64_t top = index / across * high;
        const std::int64_t rows = std::min(high, own.height - top);
        const std::int64_t columns = std::min(wide, own.width - left);
        const auto number = static_cast<std::uint32_t>(index + (is_planar ? sample * pieces : 0));
        check((is_tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(handle_, number, piece.data(),
                                                                      std::ssize(piece)) >= rows * row_bytes);
        for (std::int64_t y = 0; y < rows; ++y) {
            std::byte* target = &page[((top + y) * own.width + left) * own.type.bytes];
            const std::byte* row = &piece[y * row_bytes];
            if (stride == 1 && own.bits == 8 * own.type.bytes) {
                std::memcpy(target, row, columns * own.type.bytes);
                continue;
            }
            for (std::int64_t x = 0; x < columns; ++x)
                copy_sample(row, x * stride + (is_planar ? 0 : sample), own, target + x * own.type.bytes);
        }
    }
    return page;
}

std::unique_ptr<Writer> create_tiff(const Path& path, const Header& header) {
    return std::make_unique<TiffWriter>(path, header);
}

}  // namespace voxwright
