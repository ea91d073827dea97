#pragma once

#include <QLineEdit>
#include <QListWidget>

#include "app/session/session.hpp"
#include "app/window/tools.hpp"

class QMenu;

namespace voxwright {

/// The classes or the segments, to choose, find, rename, hide, lock and reorder.
class ClassList : public QWidget {
public:
    ClassList(Session& session, Tools& tools);

    void add_entry();
    /// Its actions apply to the chosen entry.
    void fill_menu(QMenu& menu);

private:
    [[nodiscard]] LabelName chosen() const;
    [[nodiscard]] bool is_segmenting() const { return tools_.workspace == Workspace::segment; }
    void choose(int row, bool takes_brush);
    void take(const QListWidgetItem& item);
    void show_entry(const LabelName& name, QListWidgetItem& item, bool is_new);
    void refresh();

    Session& session_;
    Tools& tools_;
    QLineEdit* search_;
    QListWidget* list_;
    std::vector<LabelName> entries_;
    std::set<std::uint32_t> locked_;
};

}  // namespace voxwright
