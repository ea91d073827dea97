#include "core/io/picture/png.hpp"

#include <cmath>
#include <cstdint>
#include <new>

#include <isa-l/crc.h>
#include <stb/stb_image_write.h>

namespace voxwright {

namespace {

std::string big_endian(std::uint32_t number) {
    return {static_cast<char>(number >> 24), static_cast<char>(number >> 16), static_cast<char>(number >> 8),
            static_cast<char>(number)};
}

/// The pHYs chunk, which stb does not write: pixels per metre along both axes.
std::string resolution_chunk(int dots_per_inch) {
    const std::string per_metre = big_endian(static_cast<std::uint32_t>(std::lround(dots_per_inch / 0.0254)));
    const std::string chunk = "pHYs" + per_metre + per_metre + '\1';
    return big_endian(9) + chunk +
           big_endian(crc32_gzip_refl(0, reinterpret_cast<const unsigned char*>(chunk.data()), chunk.size()));
}

}  // namespace

std::string encode_png(const Picture& picture) {
    std::string encoded;
    const auto append = [](void* target, void* bytes, int count) {
        static_cast<std::string*>(target)->append(static_cast<const char*>(bytes), count);
    };
    if (stbi_write_png_to_func(append, &encoded, picture.width, picture.height, 4, picture.pixels.data(), 0) == 0) {
        throw std::bad_alloc();
    }
    constexpr std::size_t signature_and_header = 33;
    if (picture.dots_per_inch > 0) encoded.insert(signature_and_header, resolution_chunk(picture.dots_per_inch));
    return encoded;
}

}  // namespace voxwright
