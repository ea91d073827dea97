#include "app/window/widgets/controls.hpp"

#include <cmath>

#include <QColorDialog>
#include <QShortcut>
#include <fmt/format.h>

#include "app/window/widgets/theme.hpp"
#include "core/text.hpp"

namespace voxwright {

namespace {

template <typename Widget>
Widget* named(Widget* widget, const Caption& caption) {
    widget->setObjectName(caption.name);
    widget->setToolTip(caption.tip);
    return widget;
}

template <typename T>
T read_member(const Document& document, const std::function<T&(View&)>& member) {
    View view = document.view();
    return member(view);
}

}  // namespace

QPushButton* make_button(const Caption& caption, const std::function<void()>& on_click) {
    auto* button = named(new QPushButton(caption.title), caption);
    QObject::connect(button, &QPushButton::clicked, button, on_click);
    return button;
}

QCheckBox* make_tick(Document& document, const Caption& caption, const std::function<bool()>& get,
                     const std::function<void(bool)>& set) {
    auto* tick = named(new QCheckBox(caption.title), caption);
    tick->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    QObject::connect(tick, &QCheckBox::clicked, tick, set);
    document.subscribe([tick, get] { tick->setChecked(get()); });
    return tick;
}

QCheckBox* make_view_tick(Document& document, const Caption& caption, const std::function<bool&(View&)>& member) {
    return make_tick(
        document, caption, [&document, member] { return read_member(document, member); },
        [&document, member](bool ticked) { document.change_view([&](View& view) { member(view) = ticked; }); });
}

ValueSlider* make_slider(Document& document, const Caption& caption, const SliderScale& scale,
                         const std::function<double()>& get, const std::function<void(double)>& set) {
    const auto take = [scale, set](std::optional<double> shown) {
        if (shown) set(std::clamp(*shown, scale.range.low, scale.range.high) / scale.factor);
    };
    auto* slider =
        named(new ValueSlider(caption.name, {.on_slide = take,
                                             .on_typed =
                                                 [&document, take, unit = scale.unit](const std::string& text) {
                                                     take(number_in(text, unit));
                                                     document.notify();
                                                 }}),
              caption);
    document.subscribe([slider, scale, get] {
        const double shown = get() * scale.factor;
        slider->display(shown, fmt::format("{:.3g}{}", shown, scale.unit), scale.range, 100);
    });
    return slider;
}

ValueSlider* make_view_slider(Document& document, const Caption& caption, const SliderScale& scale,
                              const std::function<double&(View&)>& member) {
    return make_slider(
        document, caption, scale, [&document, member] { return read_member(document, member); },
        [&document, member](double value) { document.change_view([&](View& view) { member(view) = value; }); });
}

ValueField* make_number_field(Document& document, const Caption& caption,
                              const std::function<std::optional<double>()>& get,
                              const std::function<void(double)>& set) {
    auto* field =
        named(new ValueField([&document, set](const std::string& text) {
                  const double number = parse_number(text).value_or(NAN);
                  if (!(std::abs(number) <= 1e38))
                      return document.set_notice({{Notice::Level::error, fmt::format("'{}' is not a number.", text)}});
                  set(number);
                  document.end_gesture();
                  document.notify();
              }),
              caption);
    document.subscribe([field, get] {
        const std::optional<double> number = get();
        field->setEnabled(number.has_value());
        field->display(number ? fmt::format("{:.6g}", *number) : "");
    });
    return field;
}

std::optional<double> number_in(std::string_view text, std::string_view unit) {
    if (text.ends_with(unit)) text.remove_suffix(unit.size());
    return parse_number(text);
}

void ask_for_colour(QWidget* parent, const Colour& colour, const std::function<void(const Colour&)>& set) {
    auto* dialog = new QColorDialog(to_qt(colour), parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &QColorDialog::currentColorChanged, parent, [set](const QColor& chosen) {
        set({chosen.redF(), chosen.greenF(), chosen.blueF()});
    });
    QObject::connect(dialog, &QColorDialog::rejected, parent, [set, colour] { set(colour); });
    dialog->open();
}

void add_shortcut(QWidget* owner, const QKeySequence& keys, const QString& meaning, const std::function<void()>& act) {
    auto* shortcut = new QShortcut(keys, owner);
    shortcut->setWhatsThis(meaning);
    QObject::connect(shortcut, &QShortcut::activated, owner, act);
}

void fit_rows(QListWidget& list, int least, int most) {
    list.setFixedHeight(std::clamp(list.count(), least, most) * list.sizeHintForRow(0) + 2 * list.frameWidth() + 2);
}

QHBoxLayout* row_of(std::initializer_list<QWidget*> widgets) {
    auto* row = new QHBoxLayout;
    for (QWidget* widget : widgets) {
        if (widget != nullptr) {
            row->addWidget(widget);
        } else {
            row->addStretch(1);
        }
    }
    return row;
}

}  // namespace voxwright
