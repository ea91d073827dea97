#include "app/window/widgets/tool_row.hpp"

#include <QToolButton>

#include "app/window/widgets/controls.hpp"
#include "app/window/widgets/follow.hpp"
#include "app/window/widgets/theme.hpp"

namespace voxwright {

QWidget* make_tool_row(Tools& tools) {
    auto* bar = new QWidget;
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(12, 0, 12, 6);
    row->setSpacing(2);
    const auto add = [&](Tool tool, Symbol symbol, const QString& title, Qt::Key key, const QString& tip) {
        const auto choose = [&tools, tool] {
            tools.tool = tool;
            tools.changed();
        };
        auto* button = new QToolButton;
        button->setObjectName(title.toLower());
        button->setText(title);
        button->setIcon(icon(symbol));
        button->setToolTip(tip + " (" + QKeySequence(key).toString() + ")");
        button->setCheckable(true);
        button->setToolButtonStyle(Qt::ToolButtonTextUnderIcon);
        button->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        QObject::connect(button, &QToolButton::clicked, button, choose);
        add_shortcut(bar, key, title, choose);
        follow(button, {tools.changed}, [&tools, button, tool] { button->setChecked(tools.tool == tool); });
        row->addWidget(button);
    };
    add(Tool::crosshair, Symbol::pointer, "Crosshair", Qt::Key_V, "Move the crosshair that links the slices");
    add(Tool::brush, Symbol::brush, "Brush", Qt::Key_B,
        "Paint on the slices or in 3D. To train, paint two classes or more.");
    add(Tool::eraser, Symbol::eraser, "Eraser", Qt::Key_E, "Erase strokes, or while editing, labels");
    add(Tool::measure, Symbol::ruler, "Ruler", Qt::Key_M,
        "Drag to measure; the tab Rulers and regions also offers angles, regions and profiles");
    return bar;
}

}  // namespace voxwright
