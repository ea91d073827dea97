#pragma once

#include <vector>

#include "core/io/files/files.hpp"

class DcmDataset;

namespace voxwright::test {

/// One CT slice, by default of 3 by 2 pixels. Text fields are in DICOM's spelling.
struct DicomSlice {
    std::vector<std::uint16_t> stored{0, 1, 2, 3, 4, 5};
    int columns = 3;
    int rows = 2;
    std::string position = R"(0\0\0)";
    std::string orientation = R"(1\0\0\0\1\0)";
    std::string spacing = R"(0.5\0.25)";
    std::string slope = "1";
    std::string intercept = "0";
    std::string patient;
    int series = 1;
    int instance = 1;
    int bits_stored = 16;
    bool is_signed = false;
    bool big_endian = false;
    enum class Packing { none, rle, jpeg_ls, jpeg2000, floats } packing = Packing::none;
    /// A modality LUT from the value 0 on.
    std::vector<std::uint16_t> lut;
    /// The padding value, and perhaps its range limit.
    std::vector<std::uint16_t> padding;
};

void write_dicom(const Path& path, const DicomSlice& slice);

/// Puts frames into a dataset as lossless JPEG 2000, at the size and depth that it states.
void put_jpeg2000(DcmDataset& dataset, const std::vector<std::vector<int>>& frames);

}  // namespace voxwright::test
