#include "app/window/panels/step_palette.hpp"

#include <QGridLayout>

#include "app/engine/catalogue.hpp"
#include "app/window/widgets/controls.hpp"
#include "app/window/widgets/theme.hpp"

namespace voxwright {

QWidget* make_step_palette(Session& session, const std::vector<std::string>& groups) {
    constexpr int rows = 7;
    auto* palette = new QWidget;
    auto* grid = new QGridLayout(palette);
    grid->setContentsMargins(12, 8, 12, 4);
    grid->setHorizontalSpacing(24);
    grid->setVerticalSpacing(0);
    int first_column = 0;
    for (const std::string& group : groups) {
        grid->addWidget(heading(QString::fromStdString(group)), 0, first_column);
        int count = 0;
        for (const Step* step : all_steps()) {
            if (step->group != group) continue;
            QPushButton* button =
                make_button({"", QString::fromStdString(step->title), QString::fromStdString(step->summary + ".")},
                            [&session, step] { session.stack.add_step(*step); });
            button->setObjectName(QString::fromStdString("add_" + step->name));
            button->setProperty("role", "step");
            grid->addWidget(button, 1 + count % rows, first_column + count / rows);
            ++count;
        }
        first_column += (count + rows - 1) / rows;
    }
    grid->setRowStretch(rows + 1, 1);
    grid->setColumnStretch(first_column, 1);
    return palette;
}

}  // namespace voxwright
