#include "app/window/widgets/hand_tools.hpp"

#include <QToolButton>

#include "app/window/widgets/follow.hpp"

namespace voxwright {

QString use_of(Tool tool) {
    const auto* own = std::ranges::find(hand_tools, tool, &HandTool::tool);
    return own != hand_tools.end() ? QString("%1: %2").arg(own->title, own->use) : "";
}

void choose_hand_tool(Session& session, Tools& tools, Tool tool) {
    if (tool != Tool::pick) session.edits.set_editing(true);
    tools.tool = tool;
    tools.changed();
}

QWidget* make_tool_button(Session& session, Tools& tools, Tool tool) {
    const HandTool& own = *std::ranges::find(hand_tools, tool, &HandTool::tool);
    auto* button = new QToolButton;
    button->setObjectName(QString(own.title).toLower() + "_tool");
    button->setText(own.title);
    button->setToolTip(QString("%1 (%2)").arg(own.use, QKeySequence(own.key).toString()));
    button->setCheckable(true);
    button->setProperty("role", "tool");
    button->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    QObject::connect(button, &QToolButton::clicked, button, [&session, &tools, tool] {
        if (tools.tool != tool) return choose_hand_tool(session, tools, tool);
        tools.tool = Tool::crosshair;
        tools.changed();
    });
    follow(button, {tools.changed}, [&tools, button, tool] { button->setChecked(tools.tool == tool); });
    return button;
}

}  // namespace voxwright
