#include "app/window/view_menu.hpp"

#include <QActionGroup>
#include <QToolButton>

#include "app/window/widgets/follow.hpp"
#include "app/window/widgets/theme.hpp"

namespace voxwright {

void add_view_actions(QMenu& menu, QToolBar& bar, Session& session, Tools& tools) {
    auto* gap = new QWidget;
    gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    bar.addWidget(gap);

    auto* arrangements = new QActionGroup(&menu);
    for (const QString title : {"3D", "Axial", "Coronal", "Sagittal", "2 × 2"}) {
        const auto index = static_cast<int>(arrangements->actions().size());
        QAction* action = menu.addAction(title, QKeySequence(Qt::Key_F1 + index),
                                         [&session, index] { session.view.set_arrangement(Arrangement(index)); });
        action->setCheckable(true);
        follow(action, {session.preview.outcome_changed, session.view.changed}, [&session, action, index, title] {
            action->setChecked(session.view.arrangement() == Arrangement(index));
            if (index < 1 || index > 3 || !session.scan.is_open()) return;
            const SliceAxes axes(session.preview.grid(), Plane(index - 1));
            action->setText(session.preview.grid().oriented ? title
                                                            : QString(QChar("XYZ"[axes.across])) + "XYZ"[axes.down]);
        });
        action->setToolTip(
            QString(index < 4 ? "Make this view the large one (F%1)" : "Four equal views (F%1)").arg(index + 1));
        bar.addAction(arrangements->addAction(action));
    }

    menu.addSeparator();
    QAction* reset = menu.addAction(icon(Symbol::home), "&Reset views", Qt::Key_R, [&session] {
        session.view.change([&](View& view) {
            view.reset_poses(session.preview.grid());
            view.set_planes(std::nullopt);
        });
    });
    reset->setToolTip("Show the whole volume again, from the front, with straight slices (R)");
    enable_while(reset, {session.scan.changed}, [&session] { return session.scan.is_open(); });
    bar.addSeparator();
    QAction* compare = menu.addAction(icon(Symbol::compare), "&Before and after", Qt::Key_C,
                                      [&session] { session.options.compare(!session.options.compares()); });
    compare->setCheckable(true);
    compare->setToolTip("Show the selected step's input to the left of its result; drag the line to move it (C)");
    bar.addActions({compare, reset});
    qobject_cast<QToolButton*>(bar.widgetForAction(reset))->setToolButtonStyle(Qt::ToolButtonIconOnly);
    QMenu& sides = *menu.addMenu("&Look from");
    for (int side = 0; side < std::ssize(side_names); ++side) {
        const QString name = side_names.at(side).data();
        enable_while(sides.addAction(name.front().toUpper() + name.mid(1), Qt::CTRL | Qt::Key(Qt::Key_1 + side),
                                     [&session, side] {
                                         session.view.change([&](View& view) {
                                             view.camera = view.camera.turned_to(
                                                 session.preview.outcome().layers.grid(), Side(side));
                                         });
                                     }),
                     {session.scan.changed}, [&session] { return session.scan.is_open(); });
    }
    menu.addSeparator();
    menu.addAction("Show or hide the &uncertainty", Qt::Key_U, [&session] {
        session.options.change_requested_outputs([](RequestedOutputs& requested_outputs) {
            requested_outputs.uncertainty = !requested_outputs.uncertainty;
        });
    });
    menu.addAction("Go to the most u&ncertain slices", Qt::Key_N, [&session] { session.updater.go_to_uncertainty(); });
    const auto add_switch = [&](const QString& title, const QKeySequence& keys, bool& is_on) {
        QAction* action = menu.addAction(title, keys, [&tools, &is_on] {
            is_on = !is_on;
            tools.changed();
        });
        action->setCheckable(true);
        follow(action, {tools.changed}, [action, &is_on] { action->setChecked(is_on); });
    };
    add_switch("Show the &values under the pointer", Qt::Key_T, tools.shows_facts);
    add_switch("Show the &device and timings", QKeySequence("Shift+T"), tools.shows_details);
}

}  // namespace voxwright
