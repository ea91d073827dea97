#pragma once

#include <QFormLayout>
#include <QListWidget>
#include <QMenu>
#include <QWidget>

#include "app/session/session.hpp"
#include "app/window/tools.hpp"

namespace voxwright {

/// The list of layers, and how the selected one looks and where it lies.
class LayersPanel : public QWidget {
public:
    LayersPanel(Session& session, Tools& tools);

private:
    QLayout* make_list();
    void fill_add_menu(QMenu& menu);
    void add_appearance(QFormLayout& group);
    void add_position(QFormLayout& group);
    QLayout* make_pose_fields(const char* name, Vector3 Pose::*member);
    void take_item(const QListWidgetItem& item);
    void select_row(int row);
    void refresh_list();

    Session& session_;
    Tools& tools_;
    QListWidget* list_;
};

/// Asks for a file or a folder, and adds it as a layer.
void ask_for_layer(QWidget* parent, Session& session, bool is_folder);

}  // namespace voxwright
