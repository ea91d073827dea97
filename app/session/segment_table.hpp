#pragma once

#include "app/engine/preview/diagnostics.hpp"

namespace voxwright {

/// The table of segments, as the window shows it and exports it. Volumes are in ml.
struct SegmentRows {
    std::vector<LabelName> segments;
    /// Their names and titles hold their units.
    std::vector<Column> columns;
};

/// In the order of the header's names, and then of the labels. `tables.measured` must be there.
/// Lengths are in mm and volumes in ml, unless it `suits_unit` to a scan of micrometres.
SegmentRows segment_rows(const SegmentTables& tables, const Header& labels, bool suits_unit = true);
std::string segments_csv(const SegmentRows& rows);

}  // namespace voxwright
