#include "core/io/tiff/tiff_reader.hpp"

#include <algorithm>

#include "core/io/dicom/dicom_frames.hpp"
#include "core/io/tiff/imagej.hpp"
#include "core/io/tiff/ome_set.hpp"
#include "core/io/tiff/ome_tiff.hpp"
#include "core/io/tiff/shaped_tiff.hpp"
#include "core/io/tiff/tiff_writer.hpp"

namespace voxwright {

namespace {

bool is_of_imagej(const TiffStack& stack) {
    return stack.description().starts_with("ImageJ=") || stack.description().starts_with("SCIFIO=");
}

std::unique_ptr<Reader> open_tiff(const Path& path, const OpenOptions& options, const Progress& progress) {
    return read_planes(open_tiff_planes(path, options), options, progress);
}

bool recognises_tiff(const Path& /*path*/, std::string_view start) {
    return is_tiff(start) || (is_ome_xml(start) && !looks_like_dicom(start));
}

}  // namespace

bool is_tiff(std::string_view start) {
    using namespace std::string_view_literals;
    // A DICOM file may carry a TIFF header in its preamble.
    return std::ranges::count(std::array{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}, start.substr(0, 4)) > 0 &&
           !looks_like_dicom(start);
}

Planes open_tiff_planes(const Path& path, const OpenOptions& options) {
    if (const std::string text = ome_text_of(path); !text.empty()) return ome_planes(path, text, options);
    const TiffStack stack(path);
    return is_of_imagej(stack) ? imagej_planes(stack, false) : shaped_planes(stack);
}

Planes open_tiff_slice(const Path& path, const OpenOptions& options) {
    const TiffStack stack(path);
    const bool is_slice = stack.pages() == 1;
    if (is_ome_xml(stack.description()))
        return is_slice ? ome_slice(stack) : ome_planes(path, stack.description(), options);
    return is_of_imagej(stack) ? imagej_planes(stack, is_slice) : shaped_planes(stack);
}

constinit const Format tiff_format{.name = "TIFF",
                                   .recognises = recognises_tiff,
                                   .open = open_tiff,
                                   .extensions = {".tif", ".tiff"},
                                   .create = create_tiff,
                                   .files = ome_files};

}  // namespace voxwright
