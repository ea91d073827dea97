#include "core/io/dicom/siemens_mosaic.hpp"

#include <algorithm>
#include <cmath>

#include <dcmtk/dcmdata/dcdeftag.h>

#include "core/text.hpp"

namespace voxwright {

namespace {

constexpr int most_mosaic_tiles = 4096;

/// The numbers of one field of a CSA header. After 16 bytes, each field has a head that begins with its name and counts
/// its items. Each item has a head that tells its length, and then its text, padded to four bytes.
std::vector<double> csa_numbers(std::string_view header, std::string_view wanted) {
    constexpr std::size_t field_head = 84;
    constexpr std::size_t item_head = 16;
    std::vector<double> numbers;
    if (!header.starts_with("SV10")) return numbers;
    for (std::size_t at = 16; numbers.empty() && at + field_head <= header.size();) {
        const std::string_view name = header.substr(at, 64);
        const bool is_wanted = name.substr(0, name.find('\0')) == wanted;
        auto items = little_endian_at<std::uint32_t>(header, at + 76);
        for (at += field_head; items > 0 && at + item_head <= header.size(); --items) {
            const auto length = little_endian_at<std::uint32_t>(header, at + 4);
            const std::string_view text = header.substr(at + item_head, length);
            const auto number =
                is_wanted ? parse_number(without_dicom_padding(text.substr(0, text.find('\0')))) : std::nullopt;
            if (number) numbers.push_back(*number);
            at += item_head + round_up(length, 4);
        }
    }
    return numbers;
}

}  // namespace

bool is_siemens_mosaic(const DicomAttributes& attributes) {
    const std::string type = attributes.text(DCM_ImageType);
    return std::ranges::count(split(type, '\\'), "MOSAIC") > 0;
}

std::vector<DicomFrame> tiles_of_mosaic(const DicomAttributes& attributes, DicomFrame whole) {
    const std::string csa = attributes.private_bytes(0x0029, "SIEMENS CSA HEADER", 0x10);
    const std::vector<double> stated = csa_numbers(csa, "NumberOfImagesInMosaic");
    const int count =
        stated.empty() ? little_endian_at<std::uint16_t>(attributes.private_bytes(0x0019, "SIEMENS MR HEADER", 0x0a), 0)
                       : static_cast<int>(std::clamp(stated.front(), 0.0, 1e6));
    const int across = static_cast<int>(std::ceil(std::sqrt(count)));
    if (count < 1 || count > most_mosaic_tiles || whole.pixels.columns % across != 0 ||
        whole.pixels.rows % across != 0) {
        whole.obstacle = count < 1 ? "it is a Siemens mosaic without the private attributes that count its slices, "
                                     "which anonymising may have removed"
                                   : "it is a Siemens mosaic whose number of slices does not fit its size";
        return {whole};
    }
    const int columns = whole.pixels.columns / across;
    const int rows = whole.pixels.rows / across;

    // The stated position is that of an image as large as the mosaic, with the centre of the first slice.
    Vector3 first = whole.position.value_or(Vector3{});
    if (whole.orientation && whole.spacing) {
        first += (*whole.orientation)[0] * ((*whole.spacing)[0] * (whole.pixels.columns - columns) / 2) +
                 (*whole.orientation)[1] * ((*whole.spacing)[1] * (whole.pixels.rows - rows) / 2);
    }
    const std::vector<double> normal = csa_numbers(csa, "SliceNormalVector");
    const bool is_reversed = normal.size() >= 3 && dot(Vector3{normal[0], normal[1], normal[2]}, whole.normal()) < 0;
    const Vector3 step = whole.normal() * (whole.step().value_or(1) * (is_reversed ? -1 : 1));

    std::vector<DicomFrame> tiles(count, whole);
    for (int i = 0; i < count; ++i) {
        tiles[i].tile = {i % across * columns, i / across * rows, columns, rows, normal.size() >= 3};
        tiles[i].position = without_negative_zero(first + step * static_cast<double>(i));
        tiles[i].slice_number = i;
    }
    return tiles;
}

}  // namespace voxwright
