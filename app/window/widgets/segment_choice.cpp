#include "app/window/widgets/segment_choice.hpp"

#include "app/window/widgets/theme.hpp"

namespace voxwright {

SegmentChoice::SegmentChoice(Session& session, const Caption& caption, const QStringList& titles, const QString& prefix,
                             const std::function<std::int64_t()>& get, const std::function<void(std::int64_t)>& set) {
    setObjectName(caption.name);
    setToolTip(caption.tip);
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(10);
    for (const QString& title : titles) addItem(title, -count());
    connect(this, &QComboBox::activated, this, [this, set] { set(currentData().toLongLong()); });
    follow(this, {session.project.changed, session.preview.outcome_changed, session.edits.rules_changed},
           [=, this, &session] {
               if (std::exchange(segments_, session.segments.entries()) != segments_) {
                   while (count() > titles.size()) removeItem(count() - 1);
                   for (const LabelName& own : segments_)
                       addItem(swatch(own.colour), prefix + QString::fromStdString(own.name), own.label);
               }
               const int index = findData(static_cast<qlonglong>(get()));
               setCurrentIndex(std::max(index, 0));
               if (index < 0) set(0);
           });
}

}  // namespace voxwright
