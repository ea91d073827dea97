#include "core/io/picture/picture_file.hpp"

#include <algorithm>
#include <climits>
#include <utility>

#include <stb/stb_image.h>

#include "core/error.hpp"
#include "core/io/tiff/tiff_reader.hpp"

namespace voxwright {

namespace {

/// Where a file keeps its palette.
struct PaletteBytes {
    std::size_t start = 0;
    std::size_t entries = 0;
    /// PNG has red, green and blue. BMP has blue, green, red and a spare byte.
    std::size_t stride = 3;
};

/// A picture's file in memory. stb decodes it, but gives neither a palette nor its indices.
class EncodedPicture {
public:
    explicit EncodedPicture(const Path& path) : name_(path.filename()) {
        check(std::filesystem::file_size(path) < INT_MAX);
        bytes_ = read_start(path, INT_MAX);
        if (bytes_.starts_with("BM") && bytes_.size() > 33 && (bytes_[30] == 1 || bytes_[30] == 2))
            throw Error("the picture '{}' is a run-length encoded BMP, which is not supported", name_);
        check(stbi_info_from_memory(data(), length(), &width_, &height_, &channels_) != 0 && height_ > -(1 << 24));
        // A BMP that is stored from the top down has a negative height.
        height_ = std::abs(height_);
        check(width_ > 0 && height_ > 0);
        check_unpacked_size(4.0 * width_ * height_, path);
        is_wide_ = stbi_is_16_bit_from_memory(data(), length()) != 0;
        PaletteBytes palette;
        if (bytes_.starts_with("BM")) {
            palette = check_bitmap();
        } else if (bytes_.starts_with("\x89PNG")) {
            palette = png_palette();
        } else {
            // stb would fill in the missing end of a JPEG.
            check(bytes_.find("\xFF\xD9", bytes_.rfind("\xFF\xDA")) != std::string::npos);
        }
        // Alpha is not counted.
        channels_ = channels_ < 3 || palette.entries > 0 ? 1 : 3;
        take_colours(palette);
    }

    [[nodiscard]] Planes planes() const {
        Planes planes{.size = {width_, height_, 1}, .type = {.bytes = is_wide_ ? 2 : 1}};
        planes.choices.channels = channels_;
        // A long palette is as likely a colour map for intensities.
        constexpr std::size_t most_labels = 64;
        if (colours_.empty() || colours_.size() > most_labels) return planes;
        planes.header.kind = Kind::labels;
        for (std::uint32_t label = 1; label < colours_.size(); ++label)
            planes.header.names.push_back({label, fmt::format("Label {}", label), colours_[label]});
        return planes;
    }

    [[nodiscard]] std::vector<std::byte> decode(std::int64_t channel) const {
        int width = 0;
        int height = 0;
        const std::unique_ptr<void, decltype(&stbi_image_free)> values(
            is_wide_
                ? static_cast<void*>(stbi_load_16_from_memory(data(), length(), &width, &height, nullptr, channels_))
                : stbi_load_from_memory(data(), length(), &width, &height, nullptr, channels_),
            stbi_image_free);
        check(values && width == width_ && height == height_);
        const std::int64_t bytes = is_wide_ ? 2 : 1;
        const std::int64_t pixels = std::int64_t{width} * height;
        const auto* first = static_cast<const std::byte*>(values.get());
        if (channels_ == 1) return {first, first + pixels * bytes};
        std::vector<std::byte> plane(pixels * bytes);
        for (std::int64_t i = 0; i < pixels; ++i) {
            const std::byte* value = first + (i * channels_ + channel) * bytes;
            plane[i * bytes] = value[0];
            plane[(i + 1) * bytes - 1] = value[bytes - 1];
        }
        return plane;
    }

private:
    [[nodiscard]] const stbi_uc* data() const { return reinterpret_cast<const stbi_uc*>(bytes_.data()); }
    [[nodiscard]] int length() const { return static_cast<int>(bytes_.size()); }

    void check(bool is_sound) const {
        if (!is_sound) throw Error("the picture '{}' is cut off or damaged", name_);
    }

    [[nodiscard]] std::size_t number(std::size_t first, std::size_t count, bool is_big_endian = false) const {
        check(first + count <= bytes_.size());
        std::size_t value = 0;
        for (std::size_t i = 0; i < count; ++i)
            value = value << 8 | data()[first + (is_big_endian ? i : count - 1 - i)];
        return value;
    }

    /// stb would read the missing end of a BMP as black.
    [[nodiscard]] PaletteBytes check_bitmap() const {
        const std::size_t pixels_start = number(10, 4);
        const std::size_t header_end = 14 + number(14, 4);
        const auto bits = static_cast<std::int64_t>(number(28, 2));
        check(header_end >= 54 && header_end <= pixels_start &&
              pixels_start + divide_up(width_ * bits, 32) * 4 * height_ <= bytes_.size());
        if (bits > 8) return {};
        const std::size_t used = number(46, 4);
        const std::size_t entries = std::min((pixels_start - header_end) / 4, used > 0 ? used : std::size_t{1} << bits);
        check(entries > 0 && entries <= 256);
        return {header_end, entries, 4};
    }

    [[nodiscard]] PaletteBytes png_palette() const {
        constexpr std::size_t indexed_colour = 3;
        if (number(25, 1) != indexed_colour) return {};
        for (std::size_t chunk = 8;;) {
            const std::size_t size = number(chunk, 4, true);
            check(chunk + 12 + size <= bytes_.size());
            if (bytes_.compare(chunk + 4, 4, "PLTE") == 0) return {chunk + 8, std::min<std::size_t>(size / 3, 256), 3};
            chunk += 12 + size;
        }
    }

    /// Replaces a colour palette by one whose grey levels are the indices. stb does not verify PNG's checksums.
    void take_colours(const PaletteBytes& palette) {
        const std::size_t red = palette.stride == 3 ? 0 : 2;
        for (std::size_t i = 0; i < palette.entries; ++i) {
            const auto level = [&](std::size_t part) {
                return static_cast<float>(number(palette.start + i * palette.stride + part, 1)) / 255;
            };
            colours_.push_back({level(red), level(1), level(2 - red)});
        }
        if (std::ranges::all_of(colours_, [](const auto& own) { return own[0] == own[1] && own[1] == own[2]; }))
            return colours_.clear();
        for (std::size_t i = 0; i < palette.entries; ++i)
            bytes_.replace(palette.start + i * palette.stride, 3, 3, static_cast<char>(i));
        // Writers pad a palette with black.
        while (colours_.back() == std::array<float, 3>{}) colours_.pop_back();
    }

    std::string name_;
    std::string bytes_;
    int width_ = 0;
    int height_ = 0;
    int channels_ = 0;
    bool is_wide_ = false;
    std::vector<std::array<float, 3>> colours_;
};

}  // namespace

std::string_view name_of(PictureKind kind) {
    return std::array{"TIFF", "PNG", "BMP", "JPEG"}.at(static_cast<std::size_t>(kind));
}

std::optional<PictureKind> picture_kind(std::string_view start) {
    using namespace std::string_view_literals;
    if (is_tiff(start)) return PictureKind::tiff;
    if (start.starts_with("\x89PNG\r\n")) return PictureKind::png;
    if (start.size() > 26 && start.starts_with("BM") && start.substr(15, 3) == "\0\0\0"sv) return PictureKind::bmp;
    if (start.starts_with("\xFF\xD8\xFF")) return PictureKind::jpeg;
    return std::nullopt;
}

Planes open_picture(const Path& path) {
    const auto picture = std::make_shared<const EncodedPicture>(path);
    Planes planes = picture->planes();
    planes.read = [picture](const PlaneIndex& plane) { return picture->decode(plane.channel); };
    return planes;
}

}  // namespace voxwright
