#pragma once

// A segment's name, colour and codes, between `LabelName` and an item of the Segment Sequence.

#include <string>

#include "core/volume.hpp"

class DcmItem;

namespace voxwright::seg {

/// The label is the segment's number, unless `describe_segment` has recorded another.
LabelName read_description(DcmItem* segment, const std::string& character_set);

/// 3D Slicer's tag `TerminologyEntry` for the codes in an item, whose type is in the sequence that is given. It is
/// empty without a type.
std::string terminology_tag(DcmItem* item, DcmItem* type, const std::string& character_set);

/// Puts the name and the codes into an item. What DICOM's own attributes cannot hold goes into private ones: a label
/// that is not the segment's number, a name that had to be changed, and the id. Unless `allows_utf8`, the text is
/// ASCII.
void describe_segment(DcmItem& segment, const LabelName& name, bool allows_utf8);

}  // namespace voxwright::seg
