#pragma once

#include "app/window/widgets/controls.hpp"

namespace voxwright {

/// A choice among some fixed titles and the segments. A segment's value is its label, and the titles' are 0, -1 and so
/// on. If the chosen segment is deleted, it sets 0.
class SegmentChoice : public QComboBox {
public:
    SegmentChoice(Session& session, const Caption& caption, const QStringList& titles, const QString& prefix,
                  const std::function<std::int64_t()>& get, const std::function<void(std::int64_t)>& set);

private:
    std::vector<LabelName> segments_;
};

}  // namespace voxwright
