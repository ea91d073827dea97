#pragma once

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QListWidget>
#include <QPushButton>

#include "app/session/session.hpp"
#include "app/window/widgets/follow.hpp"
#include "app/window/widgets/value_slider.hpp"

namespace voxwright {

// Small controls that show what `get` returns after each of their events, and after each input.

struct Caption {
    const char* name;
    QString title;
    QString tip;
};

QPushButton* make_button(const Caption& caption, const std::function<void()>& on_click);

/// A button that opens a menu, which is empty at first.
QPushButton* make_menu_button(const Caption& caption);
/// `get` and `set` take the index of a title.
QComboBox* make_choice(const Events& events, const Caption& caption, const QStringList& titles,
                       const std::function<int()>& get, const std::function<void(int)>& set);
QCheckBox* make_tick(const Events& events, const Caption& caption, const std::function<bool()>& get,
                     const std::function<void(bool)>& set);
QCheckBox* make_view_tick(Session& session, const Caption& caption, const std::function<bool&(View&)>& member);

struct SliderScale {
    /// In the unit that is shown.
    ValueRange range;
    std::string unit;
    /// How many of that unit make one of the value's.
    double factor = 1;
};

inline const SliderScale percentage{{0, 100}, "%", 100};

ValueSlider* make_slider(const Events& events, const Caption& caption, const SliderScale& scale,
                         const std::function<double()>& get, const std::function<void(double)>& set,
                         const std::function<void()>& on_release = nullptr);
ValueSlider* make_view_slider(Session& session, const Caption& caption, const SliderScale& scale,
                              const std::function<double&(View&)>& member);

/// It is empty and disabled while `get` gives nothing.
ValueField* make_number_field(Session& session, const Events& events, const Caption& caption,
                              const std::function<std::optional<double>()>& get,
                              const std::function<void(double)>& set);

/// In which the window gives the lengths of the open scan.
TableUnit shown_unit(const Session& session);
/// Such as "Slab, µm".
QString with_unit(const QString& title, const Session& session);

/// A number that may be followed by its unit.
std::optional<double> number_in(std::string_view text, std::string_view unit);

/// `set` follows the dialog, and gets the first colour again if that is cancelled.
void ask_for_colour(QWidget* parent, const Colour& colour, const std::function<void(const Colour&)>& set);

/// `meaning` goes on the sheet of shortcuts.
void add_shortcut(QWidget* owner, const QKeySequence& keys, const QString& meaning, const std::function<void()>& act);

/// Makes a list as high as its rows, within these numbers of them.
void fit_rows(QListWidget& list, int least, int most);

/// Adds a column with a heading to a tab.
QFormLayout* add_group(QBoxLayout& row, const QString& title, int stretch);

/// A null stands for a stretch.
QHBoxLayout* row_of(std::initializer_list<QWidget*> widgets);

}  // namespace voxwright
