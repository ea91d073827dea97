#include "core/io/tiff/tiff_file.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include <tiffio.h>
#include <unistd.h>

#include "core/error.hpp"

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

/// libtiff drops the units that DNG and tifffile have added, so then the page's own entry is looked up.
std::uint64_t resolution_unit_code(TIFF* file) {
    if (std::uint16_t code = 0; TIFFGetField(file, TIFFTAG_RESOLUTIONUNIT, &code) != 0) return code;
    const auto number = [&](std::uint64_t offset, std::size_t size) {
        std::array<std::uint8_t, 8> bytes{};
        std::uint64_t value = 0;
        if (pread(TIFFFileno(file), bytes.data(), size, static_cast<off_t>(offset)) < 0) return value;
        for (std::size_t i = 0; i < size; ++i)
            value = value << 8 | bytes.at(TIFFIsBigEndian(file) != 0 ? i : size - 1 - i);
        return value;
    };
    const bool is_big = TIFFIsBigTIFF(file) != 0;
    const std::uint64_t page = TIFFCurrentDirOffset(file);
    const std::uint64_t entries = std::min<std::uint64_t>(number(page, is_big ? 8 : 2), UINT16_MAX);
    for (std::uint64_t i = 0; i < entries; ++i) {
        const std::uint64_t entry = page + (is_big ? 8 + 20 * i : 2 + 12 * i);
        if (number(entry, 2) == TIFFTAG_RESOLUTIONUNIT) return number(entry + (is_big ? 12 : 8), 2);
    }
    return RESUNIT_INCH;
}

/// The values of a tag that libtiff does not know, if it has that type.
template <typename T>
std::span<const T> private_values(TIFF* file, ttag_t tag, TIFFDataType type) {
    const TIFFField* known = TIFFFindField(file, tag, type);
    std::uint32_t count = 0;
    const T* values = nullptr;
    if (known == nullptr || TIFFFieldPassCount(known) == 0 || TIFFFieldReadCount(known) != TIFF_VARIABLE2 ||
        TIFFGetField(file, tag, &count, &values) == 0 || values == nullptr)
        return {};
    return {values, count};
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

/// Fills `target` with every `stride`th sample of a row.
void copy_samples(const std::byte* row, std::int64_t first, std::int64_t stride, const TiffPixels& pixels,
                  std::span<std::byte> target) {
    if (stride == 1 && pixels.bits == 8 * pixels.type.bytes) {
        std::memcpy(target.data(), row, target.size());
        return;
    }
    for (std::int64_t x = 0; x * pixels.type.bytes < std::ssize(target); ++x)
        copy_sample(row, x * stride + first, pixels, &target[x * pixels.type.bytes]);
}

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

std::vector<std::uint64_t> TiffFile::pages(bool with_thumbnails) {
    std::vector<std::uint64_t> found;
    while (true) {
        if (with_thumbnails || (field<std::uint32_t>(handle_, TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) == 0)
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
    if (const auto depth = field<std::uint32_t>(handle_, TIFFTAG_IMAGEDEPTH); depth > 1)
        throw Error("it keeps {} slices in one page (ImageDepth), which is not supported; save a page for each slice",
                    depth);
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

bool TiffFile::is_planar() const {
    return field<std::uint16_t>(handle_, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
}

bool TiffFile::is_rgb() const {
    const auto photometric = field<std::uint16_t>(handle_, TIFFTAG_PHOTOMETRIC);
    return photometric == PHOTOMETRIC_RGB || photometric == PHOTOMETRIC_YCBCR;
}

// One tag holds entries end to end, and the other their sizes. The first entry is a signature, and then the type and
// the count of each group of entries.
std::vector<std::string> TiffFile::imagej_luts() const {
    constexpr ttag_t sizes_tag = 50838;
    constexpr ttag_t entries_tag = 50839;
    constexpr std::size_t lut_bytes = 768;
    const std::span<const char> stored = private_values<char>(handle_, entries_tag, TIFF_BYTE);
    std::string_view rest(stored.data(), stored.size());
    std::vector<std::string_view> entries;
    for (const std::uint32_t size : private_values<std::uint32_t>(handle_, sizes_tag, TIFF_LONG)) {
        if (size > rest.size()) return {};
        entries.push_back(rest.substr(0, size));
        rest.remove_prefix(size);
    }
    if (entries.empty()) return {};
    const std::string_view groups = entries.front();
    const auto word = [&](std::size_t offset) {
        std::string bytes(groups.substr(offset, 4));
        if (groups.starts_with("JIJI")) std::ranges::reverse(bytes);
        return bytes;
    };
    std::vector<std::string> luts;
    for (std::size_t offset = 4, next = 1; offset + 8 <= groups.size(); offset += 8) {
        std::size_t count = 0;
        for (const char byte : word(offset + 4)) count = count << 8 | static_cast<std::uint8_t>(byte);
        for (; count > 0 && next < entries.size(); --count, ++next) {
            if (word(offset) == "luts" && entries[next].size() == lut_bytes) luts.emplace_back(entries[next]);
        }
    }
    return luts;
}

TiffResolution TiffFile::resolution() const {
    std::array<float, 2> counts{};
    TIFFGetField(handle_, TIFFTAG_XRESOLUTION, counts.data());
    TIFFGetField(handle_, TIFFTAG_YRESOLUTION, &counts[1]);
    constexpr std::array units{"", "", "inch", "cm", "mm", "um"};
    const std::uint64_t code =
        counts[0] > 0 ? resolution_unit_code(handle_) : field<std::uint16_t>(handle_, TIFFTAG_RESOLUTIONUNIT);
    TiffResolution resolution{.unit = code < units.size() ? units.at(code) : ""};
    for (const int axis : {0, 1}) resolution.pixel_size.at(axis) = counts.at(axis) > 0 ? 1.0 / counts.at(axis) : 0;
    return resolution;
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
    const std::int64_t stride = is_planar() ? 1 : own.samples;
    const std::int64_t first_sample = is_planar() ? 0 : sample;
    const std::int64_t row_bytes = divide_up(wide * stride * own.bits, 8);
    check(wide > 0 && high > 0);
    check_unpacked_size(static_cast<double>(row_bytes) * static_cast<double>(high), path_);

    // Strips of plain values are decoded where they belong.
    const bool is_direct = !is_tiled && stride == 1 && own.bits == 8 * own.type.bytes;
    std::vector<std::byte> piece(is_direct ? 0 : row_bytes * high);
    std::vector<std::byte> page(own.width * own.height * own.type.bytes);
    const std::int64_t across = divide_up(own.width, wide);
    const std::int64_t pieces = across * divide_up(own.height, high);
    for (std::int64_t index = 0; index < pieces; ++index) {
        const std::int64_t left = index % across * wide;
        const std::int64_t top = index / across * high;
        const std::int64_t rows = std::min(high, own.height - top);
        const std::int64_t columns = std::min(wide, own.width - left);
        const auto number = static_cast<std::uint32_t>(index + (is_planar() ? sample * pieces : 0));
        const std::span<std::byte> target =
            is_direct ? std::span(page).subspan(top * row_bytes, rows * row_bytes) : std::span(piece);
        check((is_tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(handle_, number, target.data(),
                                                                      std::ssize(target)) >= rows * row_bytes);
        for (std::int64_t y = 0; y < rows && !is_direct; ++y)
            copy_samples(
                &piece[y * row_bytes], first_sample, stride, own,
                std::span(page).subspan(((top + y) * own.width + left) * own.type.bytes, columns * own.type.bytes));
    }
    return page;
}

bool TiffFile::is_uncompressed() const {
    const TiffPixels own = pixels();
    return field<std::uint16_t>(handle_, TIFFTAG_COMPRESSION) == COMPRESSION_NONE && own.bits == 8 * own.type.bytes &&
           TIFFIsTiled(handle_) == 0;
}

std::vector<std::byte> TiffFile::read_following(std::int64_t page, std::int64_t sample) const {
    const TiffPixels own = pixels();
    const std::int64_t bytes = own.type.bytes;
    const std::int64_t count = own.width * own.height;
    const std::uint64_t start = TIFFGetStrileOffset(handle_, 0);
    const std::int64_t page_bytes = count * own.samples * bytes;
    const std::uint64_t file_bytes = std::filesystem::file_size(path_);
    if (start > file_bytes || page_bytes == 0 || std::cmp_greater_equal(page, (file_bytes - start) / page_bytes))
        throw Error("the file is cut off before its last voxel");
    std::vector<std::byte> values(page_bytes);
    bytes_in_file(path_, {static_cast<std::int64_t>(start) + page * page_bytes, page_bytes})->read(0, values);
    if (own.samples > 1) {
        for (std::int64_t i = 0; i < count; ++i)
            std::memmove(&values[i * bytes],
                         &values[(is_planar() ? sample * count + i : i * own.samples + sample) * bytes], bytes);
        values.resize(count * bytes);
    }
    if (TIFFIsByteSwapped(handle_) == 0) return values;
    if (bytes == 2) TIFFSwabArrayOfShort(reinterpret_cast<std::uint16_t*>(values.data()), count);
    if (bytes == 4) TIFFSwabArrayOfLong(reinterpret_cast<std::uint32_t*>(values.data()), count);
    if (bytes == 8) TIFFSwabArrayOfLong8(reinterpret_cast<std::uint64_t*>(values.data()), count);
    return values;
}

}  // namespace voxwright
