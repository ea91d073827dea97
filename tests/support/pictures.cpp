#include "tests/support/pictures.hpp"

#include <algorithm>
#include <memory>

#include <fmt/format.h>
#include <stb/stb_image.h>

#include "core/grid.hpp"

namespace voxwright::test {
namespace {

void write_example_page(TIFF* file, const TiffExample& example, int mark) {
    const int wide = example.is_tiled ? 16 : example.width;
    const int high = example.is_tiled ? 16 : example.height;
    const int stride = example.is_planar ? 1 : example.samples;
    const auto across = static_cast<int>(divide_up(example.width, wide));
    const auto pieces = across * static_cast<int>(divide_up(example.height, high));
    for (int piece = 0; piece < pieces * example.samples / stride; ++piece) {
        std::vector<std::uint16_t> values;
        for (int i = 0; i < wide * high * stride; ++i) {
            const int x = piece % across * wide + i / stride % wide;
            const int y = piece % pieces / across * high + i / stride / wide;
            const int sample = piece / pieces + i % stride;
            values.push_back(static_cast<std::uint16_t>(mark + 100 * sample + (example.is_sloped ? x + 20 * y : 0)));
        }
        (example.is_tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(file, piece, values.data(),
                                                                          2 * std::ssize(values));
    }
    TIFFWriteDirectory(file);
}

}  // namespace

std::string four_bytes(std::size_t value, bool is_big_endian) {
    std::string bytes;
    for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(value >> shift);
    if (is_big_endian) std::ranges::reverse(bytes);
    return bytes;
}

void write_tiff_example(const Path& path, const TiffExample& example) {
    std::filesystem::create_directories(path.parent_path());
    const std::unique_ptr<TIFF, decltype(&TIFFClose)> file(TIFFOpen(path.c_str(), example.mode), TIFFClose);
    const auto set = [&](ttag_t tag, auto... values) { TIFFSetField(file.get(), tag, values...); };
    if (!example.description.empty()) set(TIFFTAG_IMAGEDESCRIPTION, example.description.c_str());
    for (const int mark : example.marks) {
        set(TIFFTAG_IMAGEWIDTH, example.width);
        set(TIFFTAG_IMAGELENGTH, example.height);
        if (example.depth > 1) set(TIFFTAG_IMAGEDEPTH, example.depth);
        set(TIFFTAG_BITSPERSAMPLE, 16);
        set(TIFFTAG_SAMPLESPERPIXEL, example.samples);
        set(TIFFTAG_PHOTOMETRIC, example.samples == 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
        set(TIFFTAG_PLANARCONFIG, example.is_planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
        set(TIFFTAG_COMPRESSION, example.compression);
        if (example.compression == COMPRESSION_LZW) set(TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
        for (const ttag_t tag : {TIFFTAG_TILEWIDTH, TIFFTAG_TILELENGTH}) {
            if (example.is_tiled) set(tag, 16);
        }
        for (const ttag_t tag : {TIFFTAG_XRESOLUTION, TIFFTAG_YRESOLUTION}) {
            if (example.resolution > 0) set(tag, example.resolution);
        }
        set(TIFFTAG_RESOLUTIONUNIT, example.resolution_unit);
        write_example_page(file.get(), example, mark);
    }
}

std::string ome_image(const std::string& attributes, const std::string& content, const std::string& name) {
    return fmt::format(R"(<Image Name="{}"><Pixels {} SizeX="3" SizeY="2">{}</Pixels></Image>)", name, attributes,
                       content);
}

std::string ome_document(const std::string& content, const std::string& uuid) {
    return fmt::format(R"(<?xml version="1.0"?><!-- <Pixels SizeZ="9"> --><OME UUID="{}">{}</OME>)", uuid, content);
}

std::string ome_image_in_files(const std::function<std::string(int)>& name) {
    std::string data;
    for (int z = 0; z < 3; ++z)
        data +=
            fmt::format(R"(<TiffData FirstZ="{0}"><UUID FileName="{1}">urn:uuid:{0}</UUID></TiffData>)", z, name(z));
    return ome_image(R"(DimensionOrder="XYZCT" SizeZ="3" PhysicalSizeX="1" PhysicalSizeY="1" PhysicalSizeZ="2")", data);
}

std::string bmp_with_palette(const std::string& palette, int index) {
    const std::size_t entries = palette.size() / 3;
    std::string file = "BM";
    for (const std::size_t field : std::initializer_list<std::size_t>{58 + 4 * entries, 0, 54 + 4 * entries, 40, 4, 1,
                                                                      8 << 16 | 1, 0, 4, 0, 0, entries, 0})
        file += four_bytes(field);
    for (std::size_t i = 0; i < entries; ++i) file += {palette[3 * i + 2], palette[3 * i + 1], palette[3 * i], '\0'};
    return file + std::string(4, static_cast<char>(index));
}

std::string png_with_palette(const std::string& palette, int index) {
    using namespace std::string_literals;
    const auto chunk = [](const std::string& content) {
        std::uint32_t crc = ~0U;
        for (const char letter : content) {
            crc ^= static_cast<std::uint8_t>(letter);
            for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1) * 0xEDB88320;
        }
        return four_bytes(content.size() - 4, true) + content + four_bytes(~crc, true);
    };
    const int row = index * 0x55;
    return "\x89PNG\r\n\x1A\n" + chunk("IHDR" + four_bytes(4, true) + four_bytes(1, true) + "\2\3\0\0\0"s) +
           chunk("PLTE" + palette) +
           chunk("IDAT\x78\1\1\2\0\xFD\xFF\0"s + static_cast<char>(row) +
                 four_bytes((row + 2) << 16 | (row + 1), true)) +
           chunk("IEND");
}

Picture read_png(const Path& path) {
    Picture picture;
    const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> bytes(
        stbi_load(path.c_str(), &picture.width, &picture.height, nullptr, 4), &stbi_image_free);
    const auto* pixels = reinterpret_cast<const Picture::Pixel*>(bytes.get());
    picture.pixels.assign(pixels, pixels + static_cast<std::ptrdiff_t>(picture.width) * picture.height);
    return picture;
}

}  // namespace voxwright::test
