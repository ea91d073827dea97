#pragma once

#include <memory>
#include <string>
#include <vector>

#include <dcmtk/dcmdata/dcdatset.h>

#include "core/io/dicom_seg/dicom_source.hpp"

namespace voxwright::seg {

/// What a SEG takes from the files of its scan: the patient, the study, and the images to refer to. If the source is
/// itself a SEG, those are the images that it refers to.
class SourceImages {
public:
    /// Throws if the files cannot be read, or if the volume no longer lies where they do.
    explicit SourceImages(const Header& header);

    /// Converts the patient's and the study's text to UTF-8, if that is possible.
    bool convert_to_utf8();
    /// Adds the patient, the study, the frame of reference and the list of all images.
    void add_context(DcmItem& dataset) const;
    /// Adds the functional group that refers to the image nearest to a slice.
    void add_derivation(DcmItem& groups, const Grid& grid, std::int64_t slice) const;

private:
    struct Image {
        std::string sop_class;
        std::string instance;
        /// Counted from 1; empty for a file of one frame.
        std::string frame;
        Grid grid;
        /// False if the image may have another grid than `grid`.
        bool has_that_grid = true;
    };

    void read_file(const Path& path, const std::vector<int>& frames, bool is_segmentation);
    void check_place(const Header& header) const;

    DcmDataset context_;
    std::string series_;
    /// By rising height.
    std::vector<Image> images_;
    std::vector<double> heights_;
    Vector3 normal_{};
};

/// Adds an item to the end of a sequence, which it creates if need be.
DcmItem& append_item(DcmItem& parent, const DcmTagKey& sequence);

}  // namespace voxwright::seg
