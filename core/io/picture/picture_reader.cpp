#include <algorithm>
#include <bit>

#include <stb/stb_image.h>

#include "core/error.hpp"
#include "core/io/files/numbered_files.hpp"
#include "core/io/raw/array_reader.hpp"

namespace voxwright {

namespace {

bool is_picture(std::string_view start) {
    using namespace std::string_view_literals;
    return start.starts_with("\x89PNG\r\n") ||
           (start.size() > 26 && start.starts_with("BM") && start.substr(15, 3) == "\0\0\0"sv);
}

struct Pixels {
    int width = 0;
    int height = 0;
    /// Alpha is not counted: grey has 1 channel, and colour has 3.
    int channels = 0;
    bool is_wide = false;

    explicit Pixels(const Path& path) : is_wide(stbi_is_16_bit(path.c_str()) != 0) {
        if (stbi_info(path.c_str(), &width, &height, &channels) == 0 || height < -(1 << 24)) throw damaged(path);
        // A BMP that is stored from the top down has a negative height.
        height = std::abs(height);
        channels = channels < 3 ? 1 : 3;
        check_unpacked_size(4.0 * width * height, path);
    }

    static Error damaged(const Path& path) {
        return Error("the picture '{}' is cut off or damaged", path.filename().string());
    }
    [[nodiscard]] std::int64_t bytes() const { return std::int64_t{width} * height * channels * (is_wide ? 2 : 1); }
    bool operator==(const Pixels&) const = default;
};

/// stb would read the missing end of a truncated BMP as black.
void check_whole_bitmap(const Path& path) {
    const std::string start = read_start(path, 30);
    if (!start.starts_with("BM")) return;
    const auto number = [&](std::size_t first, std::size_t bytes) {
        std::int64_t value = 0;
        for (std::size_t i = bytes; i-- > 0;) value = value << 8 | static_cast<std::uint8_t>(start.at(first + i));
        return value;
    };
    const Pixels pixels(path);
    if (start.size() < 30 || number(14, 4) < 40 ||
        std::cmp_less(std::filesystem::file_size(path),
                      number(10, 4) + divide_up(pixels.width * number(28, 2), 32) * 4 * pixels.height))
        throw Pixels::damaged(path);
}

std::vector<std::byte> read_picture(const Path& path, const Pixels& expected) {
    if (Pixels(path) != expected) throw Error("its pictures differ in size or type");
    check_whole_bitmap(path);
    Pixels found = expected;
    const std::unique_ptr<void, decltype(&stbi_image_free)> values(
        found.is_wide
            ? static_cast<void*>(stbi_load_16(path.c_str(), &found.width, &found.height, nullptr, found.channels))
            : stbi_load(path.c_str(), &found.width, &found.height, nullptr, found.channels),
        stbi_image_free);
    if (!values || found != expected) throw Pixels::damaged(path);
    const auto* first = static_cast<const std::byte*>(values.get());
    return {first, first + expected.bytes()};
}

std::unique_ptr<Reader> open_pictures(const Path& folder, const OpenOptions& options, const Progress& progress) {
    const NumberedFiles found(folder, is_picture);
    const std::vector<Path> files = found.paths();
    const Pixels pixels(files.front());
    ArrayLayout layout{
        .type = {.bytes = pixels.is_wide ? 2 : 1},
        .is_big_endian = std::endian::native == std::endian::big,
        .axes = {{pixels.channels, ArrayLayout::Role::channel}, {pixels.width}, {pixels.height}, {std::ssize(files)}}};
    found.warn(layout.header.warnings);
    auto source = bytes_in_parts(
        pixels.bytes(), [=](std::int64_t slice) { return bytes_in_memory(read_picture(files.at(slice), pixels)); });
    return found.placed(read_array(std::move(layout), std::move(source), options, progress), options.regrids, progress);
}

std::vector<Path> picture_files(const Path& folder, const OpenOptions& /*options*/) {
    return NumberedFiles(folder, is_picture).paths();
}

bool holds_pictures(const Path& path, std::string_view /*start*/) {
    if (!std::filesystem::is_directory(path)) return false;
    const NumberedFiles found(path, is_picture);
    return found.prevail() && found.paths().size() > 1;
}

}  // namespace

constinit const Format picture_format{.recognises = holds_pictures, .open = open_pictures, .files = picture_files};

}  // namespace voxwright
