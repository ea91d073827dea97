#pragma once

#include <QWidget>

#include "app/session/session.hpp"
#include "app/window/editors/editor_state.hpp"

namespace voxwright {

/// A small picture of the open volume in some view.
using ThumbnailMaker = std::function<QImage(const View& view, int side)>;

/// How the selected layer is shown in 3D: presets and the transfer function.
class LookPanel : public QWidget {
public:
    LookPanel(Session& session, ThumbnailMaker make_thumbnail);

private:
    QWidget* make_presets();

    void add_point_fields(QLayout& row);

    /// Null unless one is selected in a visible editor.
    TransferPoint* selected_point(TransferFunction& transfer) const;
    TransferRegion* selected_region(TransferFunction& transfer) const;

    Session& session_;
    ThumbnailMaker make_thumbnail_;
    EditorState state_;
    QWidget* regions_;
};

}  // namespace voxwright
