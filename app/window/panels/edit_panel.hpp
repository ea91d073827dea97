#pragma once

#include <QFormLayout>
#include <QWidget>

#include "app/session/session.hpp"
#include "app/window/tools.hpp"

namespace voxwright {

/// The hand tools beside the brush, their rules, and the operations on whole segments.
class EditPanel : public QWidget {
public:
    /// The keys of the tools work while `shortcut_owner` is visible, even if this is not.
    EditPanel(Session& session, Tools& tools, QWidget& shortcut_owner);

private:
    void add_tools(QFormLayout& group, QWidget& shortcut_owner);
    void add_tool_options(QFormLayout& group);
    void add_rules(QFormLayout& group);
    void add_operations(QFormLayout& group);
    void add_filling(QFormLayout& group);
    void add_booleans(QFormLayout& group);
    /// A button that applies an edit to the chosen segment.
    QWidget* make_operation(const char* name, const QString& title, const QString& tip,
                            const std::function<Edit()>& edit);
    [[nodiscard]] Edit filling() const;
    /// Gives the lengths and the tolerance values that suit a newly opened scan, or a corrected voxel size.
    void suit_scan();

    Session& session_;
    Tools& tools_;

    /// 0 to find it, or a `Plane` plus 1.
    int filled_plane_ = 0;
    std::uint32_t other_segment_ = 0;
    ValueRange intensities_;
    const void* suited_scan_ = nullptr;
    double suited_voxel_ = 0;
};

}  // namespace voxwright
