#include "core/io/picture/png.hpp"

#include <new>

#include <stb/stb_image_write.h>

namespace voxwright {

std::string encode_png(const Picture& picture) {
    std::string encoded;
    const auto append = [](void* target, void* bytes, int count) {
        static_cast<std::string*>(target)->append(static_cast<const char*>(bytes), count);
    };
    if (stbi_write_png_to_func(append, &encoded, picture.width, picture.height, 4, picture.pixels.data(), 0) == 0) {
        throw std::bad_alloc();
    }
    return encoded;
}

}  // namespace voxwright
