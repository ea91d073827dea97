#include "app/window/saved_layout.hpp"

#include <algorithm>

#include <QSplitter>

namespace voxwright {

void save_layout(QSettings& settings, const QMainWindow& window, const Tools& tools, const ViewState& view) {
    settings.setValue("layout/geometry", window.saveGeometry());
    for (const QSplitter* splitter : window.findChildren<QSplitter*>()) {
        // While nothing is open, the panels are hidden and have no size to keep.
        if (splitter->objectName().endsWith("_split") && !splitter->sizes().contains(0))
            settings.setValue("layout/" + splitter->objectName(), splitter->saveState());
    }
    settings.setValue("layout/arrangement", static_cast<int>(view.arrangement()));
    settings.setValue("layout/facts", tools.shows_facts);
    settings.setValue("layout/details", tools.shows_details);
}

void restore_layout(const QSettings& settings, QMainWindow& window, Tools& tools, ViewState& view) {
    window.restoreGeometry(settings.value("layout/geometry").toByteArray());
    for (QSplitter* splitter : window.findChildren<QSplitter*>())
        splitter->restoreState(settings.value("layout/" + splitter->objectName()).toByteArray());
    view.set_arrangement(
        Arrangement(std::clamp(settings.value("layout/arrangement").toInt(), 0, static_cast<int>(Arrangement::equal))));
    tools.shows_facts = settings.value("layout/facts", tools.shows_facts).toBool();
    tools.shows_details = settings.value("layout/details").toBool();
}

}  // namespace voxwright
