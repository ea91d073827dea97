#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/grid.hpp"
#include "core/io/files/files.hpp"

namespace voxwright::test {

/// Attributes by their keyword, such as "PatientName", in DICOM's spelling. An empty value removes one.
using DicomTexts = std::map<std::string, std::string>;

/// The frame of reference of all these files, unless a test changes it.
inline constexpr const char* example_frame_of_reference = "2.25.77";

/// A CT series on a grid, one file for each slice, in which each voxel holds 100 times its x.
void write_series(const Path& folder, const Grid& grid, const DicomTexts& texts = {});

/// Every value of an attribute, at any depth, in the file's order.
std::vector<std::string> dicom_values(const Path& path, const std::string& keyword);

struct ExampleSeg {
    struct Frame {
        int segment = 1;
        Vector3 position{};
        std::vector<int> values;
    };

    int columns = 3;
    int rows = 1;
    int bits = 1;
    std::map<int, DicomTexts> segments{{1, {{"SegmentLabel", "Liver"}}}};
    std::vector<Frame> frames;
    DicomTexts texts;
    DicomTexts measures{{"SpacingBetweenSlices", "2"}};
    enum class Packing { none, padded_frames, deflated, rle, jpeg_ls, jpeg2000 } packing = Packing::none;
};

void write_seg(const Path& path, const ExampleSeg& seg);

struct ExampleRoi {
    int number = 1;
    std::string name = "Body";
    std::vector<std::vector<Vector3>> contours;
    std::string type = "CLOSED_PLANAR";
    std::string frame_of_reference = example_frame_of_reference;
};

/// Every ROI is orange. `image_count` is how many images the file refers to.
void write_rtstruct(const Path& path, const std::vector<ExampleRoi>& rois, int image_count = 0);

/// The corners of a rectangle in an axial plane.
std::vector<Vector3> rectangle(double left, double top, double right, double bottom, double z);

}  // namespace voxwright::test
