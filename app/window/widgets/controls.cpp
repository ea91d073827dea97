#include "app/window/widgets/controls.hpp"

#include <cmath>

#include <QColorDialog>
#include <QMenu>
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
T read_member(const Session& session, const std::function<T&(View&)>& member) {
    View view = session.view.current();
    return member(view);
}

}  // namespace

QPushButton* make_button(const Caption& caption, const std::function<void()>& on_click) {
    auto* button = named(new QPushButton(caption.title), caption);
    QObject::connect(button, &QPushButton::clicked, button, on_click);
    return button;
}

QPushButton* make_menu_button(const Caption& caption) {
    QPushButton* button = make_button(caption, [] {});
    button->setIcon(icon(Symbol::down));
    button->setMenu(new QMenu(button));
    return button;
}

QComboBox* make_choice(const Events& events, const Caption& caption, const QStringList& titles,
                       const std::function<int()>& get, const std::function<void(int)>& set) {
    auto* box = named(new QComboBox, caption);
    box->addItems(titles);
    QObject::connect(box, &QComboBox::activated, box, set);
    follow(box, events, [box, get] { box->setCurrentIndex(get()); });
    return box;
}

QCheckBox* make_tick(const Events& events, const Caption& caption, const std::function<bool()>& get,
                     const std::function<void(bool)>& set) {
    auto* tick = named(new QCheckBox(caption.title), caption);
    tick->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    const auto refresh = [tick, get] { tick->setChecked(get()); };
    QObject::connect(tick, &QCheckBox::clicked, tick, [set, refresh](bool ticked) {
        set(ticked);
        refresh();
    });
    follow(tick, events, refresh);
    return tick;
}

QCheckBox* make_view_tick(Session& session, const Caption& caption, const std::function<bool&(View&)>& member) {
    return make_tick(
        {session.view.changed}, caption, [&session, member] { return read_member(session, member); },
        [&session, member](bool ticked) { session.view.change([&](View& view) { member(view) = ticked; }); });
}

ValueSlider* make_slider(const Events& events, const Caption& caption, const SliderScale& scale,
                         const std::function<double()>& get, const std::function<void(double)>& set,
                         const std::function<void()>& on_release) {
    const auto take = [scale, set](std::optional<double> shown) {
        if (shown) set(std::clamp(*shown, scale.range.low, scale.range.high) / scale.factor);
    };
    const auto take_text = [take, unit = scale.unit](const std::string& text) { take(number_in(text, unit)); };
    auto* slider = named(
        new ValueSlider(caption.name, {.on_slide = take, .on_typed = take_text, .on_release = on_release}), caption);
    const auto refresh = [slider, scale, get] {
        const double shown = get() * scale.factor;
        slider->display(shown, fmt::format("{:.3g}{}", shown, scale.unit), scale.range, 100);
    };
    QObject::connect(slider->findChild<QLineEdit*>(), &QLineEdit::editingFinished, slider, refresh);
    follow(slider, events, refresh);
    return slider;
}

ValueSlider* make_view_slider(Session& session, const Caption& caption, const SliderScale& scale,
                              const std::function<double&(View&)>& member) {
    return make_slider(
        {session.view.changed}, caption, scale, [&session, member] { return read_member(session, member); },
        [&session, member](double value) { session.view.change([&](View& view) { member(view) = value; }); });
}

ValueField* make_number_field(Session& session, const Events& events, const Caption& caption,
                              const std::function<std::optional<double>()>& get,
                              const std::function<void(double)>& set) {
    auto* field = named(new ValueField([&session, set](const std::string& text) {
                            const double number = parse_number(text).value_or(NAN);
                            if (!(std::abs(number) <= 1e38))
                                return session.notices.report_error(fmt::format("'{}' is not a number.", text));
                            set(number);
                            session.project.end_gesture();
                        }),
                        caption);
    const auto refresh = [field, get] {
        const std::optional<double> number = get();
        field->setEnabled(number.has_value());
        field->display(number ? fmt::format("{:.6g}", *number) : "");
    };
    QObject::connect(field, &QLineEdit::editingFinished, field, refresh);
    follow(field, events, refresh);
    return field;
}

TableUnit shown_unit(const Session& session) {
    return session.scan.is_open() ? TableUnit::suited_to(session.preview.grid()) : TableUnit();
}

QString with_unit(const QString& title, const Session& session) {
    const std::string symbol = shown_unit(session).symbol();
    return title + ", " + QString::fromStdString(symbol == "voxel" ? "voxels" : symbol);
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

QFormLayout* add_group(QBoxLayout& row, const QString& title, int stretch) {
    auto* group = new QFormLayout;
    group->setVerticalSpacing(4);
    group->addRow(heading(title));
    row.addLayout(group, stretch);
    return group;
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
