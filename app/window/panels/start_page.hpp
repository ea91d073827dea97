#pragma once

#include <QFrame>

#include "app/session/session.hpp"
#include "app/window/dialogs/file_dialog.hpp"

namespace voxwright {

/// Covers the views while nothing is open.
class StartPage : public QFrame {
public:
    /// `openers` become buttons.
    StartPage(Session& session, const QList<QAction*>& openers, const QStringList& recent_files,
              const PathHandler& open);

    /// While a file is dragged over the window.
    void highlight(bool is_dragging);
};

/// The sample scan that lies with the program, or is installed with it; empty if there is none.
Path sample_path();

}  // namespace voxwright
