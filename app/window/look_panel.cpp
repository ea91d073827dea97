#include "app/window/look_panel.hpp"

#include <QMenu>
#include <QPushButton>
#include <QVBoxLayout>

#include "app/window/theme.hpp"
#include "app/window/transfer_editor.hpp"
#include "core/text.hpp"

namespace voxwright {

LookPanel::LookPanel(Document& document)
    : document_(document),
      width_(new ValueField([&document](const std::string& text) {
          document.change_view([&](View& view) {
              if (const double width = parse_number(text).value_or(0); width > 0) {
                  view.adjust_window(width / view.look.window.width(), 0);
              }
          });
      })),
      level_(new ValueField([&document](const std::string& text) {
          document.change_view([&](View& view) {
              if (const auto level = parse_number(text))
                  view.adjust_window(1, view.look.window.fraction_of(*level) - 0.5);
          });
      })) {
    width_->setObjectName("window_field");
    level_->setObjectName("level_field");
    width_->setToolTip(
        "The range of values from black to white in the slices. Right-drag a slice sideways to change it.");
    level_->setToolTip("The value that is middle grey in the slices. Right-drag a slice up or down to change it.");

    QLabel* hint = plain_label("hint");
    hint->setWordWrap(false);
    hint->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    hint->setText("Click to add a point, double-click to colour it, right-click to remove it");

    auto* row = new QHBoxLayout;
    row->setSpacing(8);
    row->addWidget(make_presets());
    row->addWidget(hint, 1);
    row->addWidget(new QLabel("Window"));
    row->addWidget(width_);
    row->addWidget(new QLabel("Level"));
    row->addWidget(level_);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(10, 7, 10, 8);
    column->addLayout(row);
    column->addWidget(new TransferEditor(document), 1);

    document.subscribe([this] { refresh(); });
    refresh();
}

QWidget* LookPanel::make_presets() {
    auto* button = new QPushButton(icon(Symbol::down), "Presets");
    button->setObjectName("presets");
    auto* menu = new QMenu(button);
    const auto apply = [this](const Look& look) { document_.change_view([&](View& view) { view.look = look; }); };
    menu->addAction("Automatic", [this, apply] { apply(automatic_look(document_.outcome().scene)); });
    menu->addSeparator();
    for (const Preset& preset : built_in_presets()) {
        menu->addAction(QString::fromStdString(preset.title), [apply, &preset] { apply(preset.look); })
            ->setObjectName(QString::fromStdString(preset.name));
    }
    button->setMenu(menu);
    return button;
}

void LookPanel::refresh() {
    const bool has_intensity = document_.outcome().scene.intensity != nullptr;
    setEnabled(has_intensity);
    const ValueRange& window = document_.view().look.window;
    const auto text = [&](double value) {
        return has_intensity ? fmt::format("{:.6g}", rounded_within(value, window)) : "";
    };
    width_->display(text(window.width()));
    level_->display(text(window.at(0.5)));
}

}  // namespace voxwright
