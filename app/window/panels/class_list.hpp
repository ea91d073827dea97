#pragma once

#include <QListWidget>

#include "app/session/document.hpp"
#include "app/window/tools.hpp"

namespace voxwright {

/// The classes of the brush, to choose, rename, hide and show.
class ClassList : public QListWidget {
public:
    ClassList(Document& document, Tools& tools);

    /// The one that the brush paints.
    [[nodiscard]] LabelName chosen() const;
    void add_class();
    void recolour();

private:
    void take(const QListWidgetItem& item);
    void refresh();

    Document& document_;
    Tools& tools_;
    std::vector<LabelName> classes_;
};

}  // namespace voxwright
