#include "app/window/dialogs/help.hpp"

#include <QDialog>
#include <QFormLayout>
#include <QMenuBar>
#include <QMessageBox>
#include <QShortcut>

#include "app/window/widgets/controls.hpp"
#include "app/window/widgets/theme.hpp"

namespace voxwright {

namespace {

/// A key or gesture, and its effect.
using Lines = std::vector<std::pair<QString, QString>>;

// NOLINTNEXTLINE(misc-no-recursion): as deep as the menus
void list_menu(const QMenu& menu, const QString& prefix, Lines& lines) {
    for (const QAction* action : menu.actions()) {
        const QString text = prefix + action->text().remove('&').remove("…");
        if (const QMenu* inner = action->menu()) list_menu(*inner, text + ": ", lines);
        if (!action->shortcut().isEmpty())
            lines.emplace_back(action->shortcut().toString(QKeySequence::NativeText), text);
    }
}

Lines keys_of_panels(const QMainWindow& window) {
    Lines lines;
    for (const QShortcut* shortcut : window.findChildren<QShortcut*>()) {
        const QString key = shortcut->key().toString(QKeySequence::NativeText);
        if (!lines.empty() && lines.back().second == shortcut->whatsThis()) {
            lines.back().first = lines.back().first.section(' ', 0, 0) + " to " + key;
        } else if (!shortcut->whatsThis().isEmpty()) {
            lines.emplace_back(key, shortcut->whatsThis());
        }
    }
    lines.emplace_back("Esc", "Cancel opening or writing");
    return lines;
}

void add_table(QBoxLayout& column, const QString& title, const Lines& lines) {
    if (lines.empty()) return;
    auto* rows = new QFormLayout;
    rows->setVerticalSpacing(3);
    for (const auto& [keys, meaning] : lines) {
        QLabel* first = plain_label("hint");
        first->setText(keys);
        first->setWordWrap(false);
        first->setMinimumWidth(105);
        rows->addRow(first, new QLabel(meaning));
    }
    column.addWidget(heading(title));
    column.addLayout(rows);
    column.addSpacing(12);
}

void show_sheet(QMainWindow& window) {
    auto* sheet = new QDialog(&window);
    sheet->setObjectName("shortcuts");
    sheet->setWindowTitle("Mouse and keys");
    sheet->setAttribute(Qt::WA_DeleteOnClose);
    const std::array columns{new QVBoxLayout, new QVBoxLayout, new QVBoxLayout};
    add_table(*columns[0], "3D view",
              {{"Drag", "Orbit"},
               {"Right-drag", "Pan, or with the brush, orbit"},
               {"Shift+drag", "Pan; so does the middle button"},
               {"Ctrl+drag", "Tumble freely, or with the brush, orbit"},
               {"Wheel", "Zoom"},
               {"Click", "Move the crosshair, and select a particle"}});
    add_table(*columns[0], "Slices",
              {{"Drag", "Use the tool"},
               {"Shift+click", "Move the crosshair, with any tool"},
               {"Wheel", "Step through the slices"},
               {"Ctrl+wheel", "Zoom"},
               {"Ctrl+drag", "Pan"},
               {"Right-drag", "Window and level"}});
    add_table(*columns[0], "Transfer function",
              {{"Click", "Add a point"},
               {"Double-click", "Colour it"},
               {"Right-click", "Remove it"},
               {"Wheel", "Zoom"},
               {"Shift+wheel", "Pan"}});
    add_table(*columns[1], "Steps and painting", keys_of_panels(window));
    for (const QAction* entry : window.menuBar()->actions()) {
        Lines lines;
        list_menu(*entry->menu(), "", lines);
        add_table(*columns.at(entry->text() == "&View" || entry->text() == "&Help" ? 2 : 1), entry->text().remove('&'),
                  lines);
    }
    auto* row = new QHBoxLayout(sheet);
    row->setContentsMargins(22, 18, 22, 6);
    row->setSpacing(28);
    for (QVBoxLayout* column : columns) {
        column->setSpacing(5);
        column->addStretch();
        row->addLayout(column);
    }
    sheet->show();
}

}  // namespace

void add_help_menu(QMainWindow& window) {
    QMenu& menu = *window.menuBar()->addMenu("&Help");
    menu.addAction("&Mouse and keys", QKeySequence("Ctrl+/"), [&window] { show_sheet(window); });
    menu.addAction("&About Voxwright", [&window] {
        auto* about = new QMessageBox(QMessageBox::NoIcon, "About Voxwright", "Voxwright " VOXWRIGHT_VERSION,
                                      QMessageBox::Close, &window);
        about->setAttribute(Qt::WA_DeleteOnClose);
        about->setIconPixmap(icon(Symbol::cube).pixmap(64));
        about->setInformativeText(
            "A tool for research, and no medical device. It is free software under the MIT licence, and uses Qt under "
            "the LGPL.\n\n"
            "The sample scan is the Cranium of InVesalius, © CTI Renato Archer, GPL-2.");
        about->open();
    });
}

}  // namespace voxwright
