#include "app/window/panels/class_list.hpp"

#include <QMenu>

#include "app/window/widgets/controls.hpp"
#include "app/window/widgets/follow.hpp"
#include "app/window/widgets/theme.hpp"

namespace voxwright {

namespace {

constexpr int most_visible_rows = 7;

}  // namespace

ClassList::ClassList(Session& session, Tools& tools)
    : session_(session), tools_(tools), search_(new QLineEdit), list_(new QListWidget) {
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(3);
    column->addWidget(search_);
    column->addWidget(list_);
    search_->setObjectName("find_segment");
    search_->setPlaceholderText("Search");
    search_->setClearButtonEnabled(true);
    list_->setObjectName("classes");
    list_->setEditTriggers(QAbstractItemView::DoubleClicked);
    list_->setToolTip(
        "Pick what to paint (keys 1 to 9), and double-click to rename it. Its tick shows or hides it, and a right "
        "click offers more.");
    list_->setContextMenuPolicy(Qt::ActionsContextMenu);
    connect(search_, &QLineEdit::textChanged, this, [this] { refresh(); });
    connect(list_, &QListWidget::currentRowChanged, this, [this](int row) { choose(row, is_segmenting()); });
    connect(list_, &QListWidget::itemClicked, this, [this] { choose(list_->currentRow(), is_segmenting()); });
    connect(list_, &QListWidget::itemChanged, this, [this](const QListWidgetItem* item) { take(*item); });
    for (int row = 0; row < 9; ++row)
        add_shortcut(this, Qt::Key_1 + row, "Paint the class or segment in that place",
                     [this, row] { choose(row, true); });
    follow(this, {session.project.changed, session.options.changed, session.preview.outcome_changed, tools.changed},
           [this] { refresh(); });
}

void ClassList::fill_menu(QMenu& menu) {
    SegmentList& segments = session_.segments;
    enum class For { both, training, editing };
    const auto add = [&](const char* name, const QString& title, For use, const std::function<void(bool)>& act,
                         const std::function<bool()>& is_checked = nullptr) {
        QAction* action = menu.addAction(title);
        action->setObjectName(name);
        action->setCheckable(is_checked != nullptr);
        connect(action, &QAction::triggered, this, act);
        list_->addAction(action);
        follow(action, {session_.project.changed, session_.preview.outcome_changed, tools_.changed}, [=, this] {
            action->setVisible(use == For::both || (use == For::editing) == session_.edits.is_editing());
            action->setEnabled(!entries_.empty());
            if (is_checked) action->setChecked(is_checked());
        });
    };
    add("class_colour", "Colour…", For::both, [this](bool) {
        ask_for_colour(this, chosen().colour, [this, own = chosen()](const Colour& colour) {
            session_.segments.put({own.label, own.name, colour});
        });
    });
    add(
        "is_background", "Use as the background", For::training,
        [this](bool is) { session_.paint.set_background(is ? tools_.label : 0); },
        [this] { return session_.project.current().background() == tools_.label; });
    add("solo", "Show only this", For::both, [&](bool) { segments.solo(tools_.label); });
    add("show_all", "Show all", For::both, [&](bool) { segments.set_all_hidden(false); });
    add("hide_all", "Hide all", For::both, [&](bool) { segments.set_all_hidden(true); });
    add(
        "lock", "Lock", For::editing, [&](bool is) { segments.set_locked(tools_.label, is); },
        [&] { return segments.is_locked(tools_.label); });
    add("segment_up", "Move up", For::editing, [&](bool) { segments.move(tools_.label, -1); });
    add("segment_down", "Move down", For::editing, [&](bool) { segments.move(tools_.label, 1); });
    add("delete_segment", "Delete", For::editing, [&](bool) { segments.remove(tools_.label); });
}

LabelName ClassList::chosen() const {
    const auto found = std::ranges::find(entries_, tools_.label, &LabelName::label);
    return found != entries_.end() ? *found : usual_class(tools_.label);
}

void ClassList::choose(int row, bool takes_brush) {
    if (row < 0 || row >= std::ssize(entries_)) return;
    tools_.label = entries_[row].label;
    if (takes_brush && !(tools_.edits() && session_.edits.is_editing())) tools_.tool = Tool::brush;
    tools_.changed();
}

void ClassList::add_entry() {
    if (session_.edits.is_editing() && session_.edits.edits_particles())
        return session_.notices.warn("Particles have numbers, and no segments. Cut makes a new one.");
    const LabelName name = session_.segments.next_entry();
    if (name.label == 0) return session_.notices.warn("There can be no label above 255.");
    search_->clear();
    session_.segments.put(name);
    session_.project.end_gesture();
    choose(static_cast<int>(std::ranges::find(entries_, name.label, &LabelName::label) - entries_.begin()), true);
}

void ClassList::take(const QListWidgetItem& item) {
    const LabelName own = entries_.at(list_->row(&item));
    const std::string name = item.text().simplified().toStdString();
    session_.segments.set_hidden(own.label,
                                 item.flags().testFlag(Qt::ItemIsUserCheckable) && item.checkState() != Qt::Checked);
    if (!name.empty()) session_.segments.put({own.label, name, own.colour});
    session_.project.end_gesture();
    refresh();
}

void ClassList::show_entry(const LabelName& name, QListWidgetItem& item, bool is_new) {
    const bool is_locked = locked_.contains(name.label);
    // The background is always hidden.
    item.setFlags(Qt::ItemIsEnabled | Qt::ItemIsSelectable | Qt::ItemIsEditable |
                  (name.is_background ? Qt::NoItemFlags : Qt::ItemIsUserCheckable));
    item.setCheckState(name.is_background || session_.segments.is_hidden(name.label) ? Qt::Unchecked : Qt::Checked);
    item.setText(QString::fromStdString(name.name));
    item.setHidden(!item.text().contains(search_->text(), Qt::CaseInsensitive));
    if (!is_new) return;
    QFont style = font();
    style.setItalic(name.is_background);
    item.setFont(style);
    item.setToolTip(name.is_background ? "This class is the background, which is 0 in every result"
                    : is_locked        ? "Locked: no tool changes it"
                                       : "");
    item.setIcon(swatch(name.colour, is_locked));
}

void ClassList::refresh() {
    const QSignalBlocker quiet(list_);
    const bool has_other_entries = std::exchange(entries_, session_.segments.entries()) != entries_;
    const bool has_other_locks = std::exchange(locked_, session_.edits.current().locked) != locked_;

    while (list_->count() > std::ssize(entries_)) delete list_->takeItem(list_->count() - 1);
    while (list_->count() < std::ssize(entries_)) list_->addItem("");
    const bool has_lost_choice =
        std::ranges::count(entries_, tools_.label, &LabelName::label) == 0 && !entries_.empty();
    if (has_lost_choice) tools_.label = entries_.front().label;
    for (int row = 0; row < list_->count(); ++row) {
        show_entry(entries_[row], *list_->item(row), has_other_entries || has_other_locks);
        if (entries_[row].label == tools_.label && list_->currentRow() != row) list_->setCurrentRow(row);
    }
    fit_rows(*list_, 3, most_visible_rows);
    list_->setVisible(!entries_.empty());
    search_->setVisible(list_->count() > most_visible_rows || !search_->text().isEmpty());
    if (has_lost_choice) tools_.changed();
}

}  // namespace voxwright
