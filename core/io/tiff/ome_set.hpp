#pragma once

#include <map>

#include "core/io/tiff/ome_xml.hpp"

namespace voxwright {

/// The OME-XML in a TIFF file's first page, or in a companion file. Empty if there is none.
std::string ome_text_of(const Path& path);

/// The full description of an OME-TIFF data set, and where its files are.
class OmeSet {
public:
    /// `path` is any member or the companion file, and `xml` is what it holds.
    OmeSet(const Path& path, OmeXml xml, bool allows_outside);

    /// None if the file with the description is missing.
    [[nodiscard]] const std::vector<OmeImage>& images() const { return xml_.images; }
    /// The file that holds the description, or should.
    [[nodiscard]] const Path& metadata_file() const { return metadata_file_; }
    /// The file need not exist.
    [[nodiscard]] const Path& path_of(const OmeFileName& file) const { return paths_.at(file); }
    /// Those that exist, beginning with the one that was opened.
    [[nodiscard]] std::vector<Path> files() const;

private:
    [[nodiscard]] Path locate(const OmeFileName& file);
    [[nodiscard]] const std::map<std::string, Path>& neighbours();

    Path opened_;
    Path metadata_file_;
    OmeXml xml_;
    bool allows_outside_;
    std::map<OmeFileName, Path> paths_;
    /// The files whose UUID has been read.
    std::map<std::string, Path> by_uuid_;
    bool has_searched_ = false;
};

}  // namespace voxwright
