#pragma once

#include <QListWidget>

#include "app/session/session.hpp"
#include "app/window/tools.hpp"

namespace voxwright {

/// The classes of the brush, to choose, rename, hide and show.
class ClassList : public QListWidget {
public:
    ClassList(Session& session, Tools& tools);

    /// The one that the brush paints.
    [[nodiscard]] LabelName chosen() const;
    void add_class();
    void recolour();

private:
    void take(const QListWidgetItem& item);
    void refresh();

    Session& session_;
    Tools& tools_;
    std::vector<LabelName> classes_;
};

}  // namespace voxwright
