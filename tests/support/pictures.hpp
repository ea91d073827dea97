#pragma once

#include <functional>
#include <string>
#include <vector>

#include <tiffio.h>

#include "core/io/files/files.hpp"
#include "core/picture.hpp"

namespace voxwright::test {

/// A TIFF file of 16-bit pages. Each value is its page's mark, plus 100 for each sample, plus x + 20 y if sloped.
struct TiffExample {
    std::vector<int> marks{0};
    std::string description;
    double resolution = 0;
    int resolution_unit = RESUNIT_NONE;
    int samples = 1;
    bool is_planar = false;
    int compression = COMPRESSION_NONE;
    bool is_tiled = false;
    bool is_sloped = false;
    int width = 3;
    int height = 2;
    const char* mode = "w";
    /// Only the tag ImageDepth.
    int depth = 1;
};

std::string four_bytes(std::size_t value, bool is_big_endian = false);
void write_tiff_example(const Path& path, const TiffExample& example);
std::string ome_image(const std::string& attributes, const std::string& content = "", const std::string& name = "");
std::string ome_document(const std::string& content, const std::string& uuid = "");
/// Three slices 2 µm apart, each in the file whose name `name` gives for its number.
std::string ome_image_in_files(const std::function<std::string(int)>& name);
/// 4 × 1 pixels of one index. `palette` holds red, green and blue of each entry.
std::string bmp_with_palette(const std::string& palette, int index);
/// The same as a PNG of 2 bits a pixel, in one stored block.
std::string png_with_palette(const std::string& palette, int index);

Picture read_png(const Path& path);

}  // namespace voxwright::test
