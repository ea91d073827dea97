#include "core/io/picture/picture_file.hpp"

#include <algorithm>
#include <climits>
#include <utility>

#include <stb/stb_image.h>

#include "core/error.hpp"
#include "core/io/stated_details.hpp"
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

void check_picture(bool is_sound, const std::string& name) {
    if (!is_sound) throw Error("the picture '{}' is cut off or damaged", name);
}

/// The bytes of a picture's file, or the first of them.
struct PictureBytes {
    std::string name;
    std::string bytes;

    [[nodiscard]] std::size_t number(std::size_t first, std::size_t count, bool is_big_endian = false) const {
        check_picture(first + count <= bytes.size(), name);
        std::size_t value = 0;
        for (std::size_t i = 0; i < count; ++i)
            value = value << 8 | static_cast<std::uint8_t>(bytes[first + (is_big_endian ? i : count - 1 - i)]);
        return value;
    }

    [[nodiscard]] bool is_indexed_png() const { return bytes.starts_with("\x89PNG") && number(25, 1) == 3; }

    [[nodiscard]] PaletteBytes find_palette() const {
        if (bytes.starts_with("BM")) return bitmap_palette();
        if (!is_indexed_png()) return {};
        for (std::size_t chunk = 8;;) {
            const std::size_t size = number(chunk, 4, true);
            check_picture(chunk + 12 + size <= bytes.size(), name);
            if (bytes.compare(chunk + 4, 4, "PLTE") == 0) return {chunk + 8, std::min<std::size_t>(size / 3, 256), 3};
            chunk += 12 + size;
        }
    }

    [[nodiscard]] PaletteBytes bitmap_palette() const {
        const std::size_t pixels_start = number(10, 4);
        const std::size_t header_end = 14 + number(14, 4);
        const std::size_t bits = number(28, 2);
        check_picture(header_end >= 54 && header_end <= pixels_start, name);
        if (bits > 8) return {};
        const std::size_t used = number(46, 4);
        const std::size_t entries = std::min((pixels_start - header_end) / 4, used > 0 ? used : std::size_t{1} << bits);
        check_picture(entries > 0 && entries <= 256, name);
        return {header_end, entries, 4};
    }

    [[nodiscard]] Palette colours(const PaletteBytes& place) const {
        const std::size_t red = place.stride == 3 ? 0 : 2;
        Palette palette(place.entries);
        for (std::size_t i = 0; i < place.entries; ++i) {
            const auto level = [&](std::size_t part) {
                return static_cast<std::uint8_t>(number(place.start + i * place.stride + part, 1));
            };
            palette[i] = {level(red), level(1), level(2 - red)};
        }
        return palette;
    }
};

/// A picture's file in memory. stb decodes it, but gives neither a palette nor its indices.
class EncodedPicture {
public:
    EncodedPicture(const Path& path, const Palette& shared) : file_{path.filename()} {
        check(std::filesystem::file_size(path) < INT_MAX);
        file_.bytes = read_start(path, INT_MAX);
        const std::string& bytes = file_.bytes;
        if (bytes.starts_with("BM") && bytes.size() > 33 && (bytes[30] == 1 || bytes[30] == 2))
            throw Error("the picture '{}' is a run-length encoded BMP, which is not supported", file_.name);
        check(stbi_info_from_memory(data(), length(), &width_, &height_, &channels_) != 0 && height_ > -(1 << 24));
        // A BMP that is stored from the top down has a negative height.
        height_ = std::abs(height_);
        check(width_ > 0 && height_ > 0);
        check_unpacked_size(4.0 * width_ * height_, path);
        is_wide_ = stbi_is_16_bit_from_memory(data(), length()) != 0;
        const PaletteBytes palette = file_.find_palette();
        // stb would fill in the missing end of a BMP or a JPEG.
        if (bytes.starts_with("BM")) {
            const auto bits = static_cast<std::int64_t>(file_.number(28, 2));
            check(file_.number(10, 4) + divide_up(width_ * bits, 32) * 4 * height_ <= bytes.size());
        } else if (!bytes.starts_with("\x89PNG")) {
            check(bytes.find("\xFF\xD9", bytes.rfind("\xFF\xDA")) != std::string::npos);
        }
        // Alpha is not counted.
        channels_ = channels_ < 3 || palette.entries > 0 ? 1 : 3;
        lacks_palette_ = palette.entries == 0 && !shared.empty();
        take_colours(palette, shared);
    }

    [[nodiscard]] Planes planes() const {
        Planes planes{.size = {width_, height_, 1}, .type = {.bytes = is_wide_ ? 2 : 1}};
        planes.choices.channels = channels_;
        planes.choices.channel_details = rgb_channels(channels_);
        if (colours_.empty() || colours_.size() > most_palette_labels) return planes;
        planes.header.kind = Kind::labels;
        for (std::uint32_t label = 1; label < colours_.size(); ++label) {
            const auto level = [&](std::size_t part) { return static_cast<float>(colours_[label].at(part)) / 255; };
            planes.header.names.push_back({label, fmt::format("Label {}", label), {level(0), level(1), level(2)}});
        }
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
        // Programs that shrink PNG files store an empty slice as grey.
        if (lacks_palette_ && std::any_of(first, first + pixels, [](std::byte own) { return own != std::byte{}; }))
            throw Error("'{}' has no palette, unlike other pictures; save all with one palette", file_.name);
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
    [[nodiscard]] const stbi_uc* data() const { return reinterpret_cast<const stbi_uc*>(file_.bytes.data()); }
    [[nodiscard]] int length() const { return static_cast<int>(file_.bytes.size()); }
    void check(bool is_sound) const { check_picture(is_sound, file_.name); }

    /// Replaces a colour palette by one whose grey levels are the indices. stb does not verify PNG's checksums.
    void take_colours(const PaletteBytes& place, const Palette& shared) {
        const Palette own = file_.colours(place);
        colours_ = shared.empty() ? own : shared;
        if (!has_colours(colours_)) return colours_.clear();
        for (std::size_t i = 0; i < own.size(); ++i) {
            const bool stays = i < colours_.size() && colours_[i] == own[i];
            const std::size_t index = stays ? i : std::ranges::find(colours_, own[i]) - colours_.begin();
            file_.bytes.replace(place.start + i * place.stride, 3, 3, static_cast<char>(index));
        }
        // Writers pad a palette with black.
        while (colours_.back() == Palette::value_type{}) colours_.pop_back();
    }

    PictureBytes file_;
    int width_ = 0;
    int height_ = 0;
    int channels_ = 0;
    bool is_wide_ = false;
    bool lacks_palette_ = false;
    Palette colours_;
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

Palette palette_of(const Path& path) {
    // That holds the palette of a BMP, whereas in a PNG any amount of metadata may come first.
    constexpr std::size_t header_bytes = 2048;
    PictureBytes file{path.filename(), read_start(path, header_bytes)};
    if (file.is_indexed_png()) file.bytes = read_start(path, INT_MAX);
    return file.colours(file.find_palette());
}

bool has_colours(const Palette& palette) {
    return std::ranges::any_of(palette, [](const auto& own) { return own[0] != own[1] || own[1] != own[2]; });
}

Planes open_picture(const Path& path, const Palette& shared) {
    const auto picture = std::make_shared<const EncodedPicture>(path, shared);
    Planes planes = picture->planes();
    planes.read = [picture](const PlaneIndex& plane) { return picture->decode(plane.channel); };
    return planes;
}

}  // namespace voxwright
