#pragma once

// Reading DICOM attributes. An item may be null, and then holds none. Errors are clauses.

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <dcmtk/dcmdata/dcfilefo.h>

#include "core/scratch_file.hpp"

namespace voxwright::seg {

/// As `load_dicom`, but its error does not quote the file's name, which may hold a patient's ID.
std::unique_ptr<DcmFileFormat> load_whole(const Path& path);
/// The attributes before `end`, or as many of them as can be read.
std::unique_ptr<DcmFileFormat> load_until(const Path& path, const DcmTagKey& end);

std::vector<DcmItem*> items_of(DcmItem* item, const DcmTagKey& sequence);
DcmItem* first_item(DcmItem* item, const DcmTagKey& sequence);

/// The stored bytes without their padding, whatever the value representation.
std::string text_of(DcmItem* item, const DcmTagKey& tag);
/// The values of a decimal or integer string. Throws if one is no number.
std::vector<double> numbers_of(DcmItem* item, const DcmTagKey& tag);
std::optional<double> number_of(DcmItem* item, const DcmTagKey& tag);
std::optional<int> word_of(DcmItem* item, const DcmTagKey& tag, int place = 0);

/// The text of an attribute in UTF-8. `character_set` is the file's Specific Character Set.
std::string utf8_of(DcmItem* item, const DcmTagKey& tag, const std::string& character_set);

/// Finds the attributes of a file's frames, whether they are in a frame's own functional groups, in the shared ones, or
/// at the top level.
class FrameGroups {
public:
    explicit FrameGroups(DcmItem& dataset);

    /// The item of the functional group `sequence` that applies to a frame, or else the dataset.
    [[nodiscard]] DcmItem* find(std::size_t frame, const DcmTagKey& sequence) const;
    [[nodiscard]] std::size_t described_frames() const { return per_frame_.size(); }

private:
    DcmItem* dataset_;
    DcmItem* shared_;
    std::vector<DcmItem*> per_frame_;
};

}  // namespace voxwright::seg
