#include "app/window/panels/class_list.hpp"

#include "app/window/widgets/controls.hpp"
#include "app/window/widgets/follow.hpp"
#include "app/window/widgets/theme.hpp"

namespace voxwright {

ClassList::ClassList(Session& session, Tools& tools) : session_(session), tools_(tools) {
    setObjectName("classes");

    setEditTriggers(DoubleClicked);
    setToolTip(
        "Pick the class to paint (keys 1 to 9), and double-click to rename it. Its tick shows or hides it, and a right "
        "click makes it the background.");
    auto* background = new QAction("Use as the background", this);
    background->setObjectName("is_background");
    background->setCheckable(true);
    addAction(background);
    setContextMenuPolicy(Qt::ActionsContextMenu);
    connect(background, &QAction::triggered, this,
            [this](bool is) { session_.paint.set_background(is ? tools_.label : 0); });
    follow(background, {session.project.changed, tools.changed},
           [this, background] { background->setChecked(session_.project.current().background() == tools_.label); });
    const auto choose = [this](int index) {
        if (index < 0 || index >= count()) return;
        tools_.label = static_cast<std::uint8_t>(classes_.at(index).label);
        tools_.tool = Tool::brush;
        tools_.changed();
    };
    connect(this, &QListWidget::currentRowChanged, this, choose);
    connect(this, &QListWidget::itemClicked, this, [this, choose] { choose(currentRow()); });
    connect(this, &QListWidget::itemChanged, this, [this](const QListWidgetItem* item) { take(*item); });
    for (int index = 0; index < 9; ++index)
        add_shortcut(this, Qt::Key_1 + index, "Paint the class in that place", [choose, index] { choose(index); });
    follow(this, {session.project.changed, session.options.changed, tools.changed}, [this] { refresh(); });
}

LabelName ClassList::chosen() const {
    const auto found = std::ranges::find(classes_, tools_.label, &LabelName::label);
    return found != classes_.end() ? *found : usual_class(tools_.label);
}

void ClassList::add_class() {
    std::uint32_t label = classes_.empty() ? 1 : classes_.front().label;
    while (std::ranges::count(classes_, label, &LabelName::label) > 0) ++label;
    if (label >= palette_size) return session_.notices.warn("There can be no class above 255.");
    tools_.label = static_cast<std::uint8_t>(label);
    tools_.tool = Tool::brush;
    session_.paint.set_class(usual_class(label));
    session_.project.end_gesture();
    tools_.changed();
}

void ClassList::recolour() {
    ask_for_colour(this, chosen().colour, [this, own = chosen()](const Colour& colour) {
        session_.paint.set_class({own.label, own.name, colour});
    });
}

void ClassList::take(const QListWidgetItem& item) {
    const LabelName own = classes_.at(row(&item));
    const std::string name = item.text().simplified().toStdString();
    const bool is_hidden = item.flags().testFlag(Qt::ItemIsUserCheckable) && item.checkState() != Qt::Checked;
    session_.options.change_class_style([&](LabelStyle& style) { style.hidden[own.label] = is_hidden; });
    if (!name.empty()) session_.paint.set_class({own.label, name, own.colour});
    session_.project.end_gesture();
    refresh();
}

void ClassList::refresh() {
    const QSignalBlocker quiet(this);
    const std::vector<LabelName> before = std::exchange(classes_, session_.project.current().classes);

    while (count() > std::ssize(classes_)) delete takeItem(count() - 1);
    while (count() < std::ssize(classes_)) addItem("");
    fit_rows(*this, 3, 7);
    const bool has_lost_class = std::ranges::count(classes_, tools_.label, &LabelName::label) == 0 && !classes_.empty();
    if (has_lost_class) tools_.label = static_cast<std::uint8_t>(classes_.front().label);
    for (int index = 0; index < count(); ++index) {
        const LabelName& own = classes_[index];
        QListWidgetItem& entry = *item(index);
        // The background is always hidden.
        const bool is_background = own.is_background;
        entry.setFlags(Qt::ItemIsEnabled | Qt::ItemIsSelectable | Qt::ItemIsEditable |
                       (is_background ? Qt::NoItemFlags : Qt::ItemIsUserCheckable));
        entry.setCheckState(is_background || session_.options.class_style().hidden[own.label] ? Qt::Unchecked
                                                                                              : Qt::Checked);
        entry.setText(QString::fromStdString(own.name));
        QFont style = font();
        style.setItalic(is_background);
        entry.setFont(style);
        entry.setToolTip(is_background ? "This class is the background, which is 0 in every result" : "");
        if (before != classes_) entry.setIcon(swatch(own.colour));
        if (own.label == tools_.label) setCurrentRow(index);
    }
    if (has_lost_class) tools_.changed();
}

}  // namespace voxwright
