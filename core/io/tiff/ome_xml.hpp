#pragma once

#include "core/io/tiff/tiff_stack.hpp"

namespace voxwright {

/// A file as OME-XML refers to it. With neither part, it is the file that holds the XML.
struct OmeFileName {
    std::string name;
    std::string uuid;

    auto operator<=>(const OmeFileName&) const = default;
};

/// Consecutive pages of a file that hold consecutive planes.
struct OmeTiffData {
    OmeFileName file;
    std::int64_t first_page = 0;
    /// Without a number in the XML, it is larger than any file.
    std::int64_t count = 1;
    PlaneIndex first_plane;
};

struct OmeImage {
    std::string name;
    Index3 size{1, 1, 1};
    /// The channels count each sample of a pixel.
    PlaneOrder order;
    PictureSpacing spacing;
    Warnings warnings;
    std::vector<OmeTiffData> data;
    /// One for each `Channel`, which may stand for several samples.
    std::vector<Choices::Channel> channels;
    std::optional<double> seconds_between_times;
};

struct OmeXml {
    /// That of the file which holds the XML.
    std::string uuid;
    /// The file that holds the full XML, if this one is marked `BinaryOnly`.
    OmeFileName metadata_file;
    std::vector<OmeImage> images;
};

/// Whether a text, or its beginning, is XML with an OME element.
bool is_ome_xml(std::string_view text);

OmeXml parse_ome_xml(std::string_view text);

}  // namespace voxwright
