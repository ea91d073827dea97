#include "app/window/panels/steps_panel.hpp"

#include <QPushButton>
#include <QScopedValueRollback>
#include <QShortcut>
#include <fmt/format.h>

#include "app/engine/project/edited_step.hpp"
#include "app/session/step_roles.hpp"
#include "app/session/wording.hpp"
#include "app/window/dialogs/step_chooser.hpp"
#include "app/window/widgets/controls.hpp"
#include "app/window/widgets/follow.hpp"
#include "app/window/widgets/theme.hpp"
#include "core/text.hpp"

namespace voxwright {

namespace {

/// The step's title, and those of its values that are not the default.
QString row_text(const Invocation& invocation) {
    std::string text = invocation.step().title;
    const char* separator = "   ";
    for (const Parameter* listed : invocation.step().all_parameters()) {
        const Parameter& parameter = *listed;
        const Value& value = invocation.value(parameter.name);
        if (std::holds_alternative<Object>(value)) continue;
        if (value == parameter.initial() && !std::holds_alternative<Length>(value)) continue;
        const std::string title = title_of(parameter);
        const std::string shown = name_of_source(text_of(value));
        text += std::exchange(separator, ", ");
        if (shown == "true" || shown == "false") {
            text += (shown == "true" ? "" : "no ") + parameter.name;
        } else {
            // A title may end in its unit, after a comma.
            text += fmt::format("{} {}", lower_case(title.substr(0, title.find(','))), shown);
        }
    }
    return QString::fromStdString(text);
}

QString findings_text(const Findings& findings) {
    QStringList lines;
    for (const auto& [name, numbers] : findings) {
        // Times belong to the detailed overlay.
        if (name.ends_with("_ms")) continue;
        lines << QString::fromStdString(
            fmt::format("{:c}{}: {:.9g}", std::toupper(name.front()), name.substr(1), fmt::join(numbers, ", ")));
    }
    return lines.join('\n').replace("Also_gain", "Intensity gain of the layers");
}

/// Under a step's own controls, its name says nothing.
std::string without_step_name(const std::string& note) {
    const std::size_t end = note.find("”, ");
    if (!note.starts_with("In step ") || end == std::string::npos) return note;
    std::string rest = note.substr(end + std::string_view("”, ").size());
    rest.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(rest.front())));
    return rest;
}
QWidget* make_fixed_note(Session& session) {
    auto* note = new QWidget;
    QLabel* text = plain_label("note");
    text->setText("Changes here do not reach the labels that you have edited by hand.");
    auto* column = new QVBoxLayout(note);
    column->setContentsMargins(0, 0, 0, 0);
    column->addWidget(text);
    column->addWidget(make_button(
        {"reapply_edits", "Let the edits follow the steps", "Apply the same edits to whatever the earlier steps give"},
        [&session] {
            const auto index = later_fixed_step(session.project.current(), session.project.times());
            if (!index) return;
            session.project.show(*index + 1);
            session.edits.follow_steps(true);
        }));
    follow(note, {session.project.changed}, [&session, note] {
        note->setVisible(later_fixed_step(session.project.current(), session.project.times()).has_value());
    });
    return note;
}

std::string describe_header(const Header& header) {
    const Grid& grid = header.grid;
    const TableUnit unit = TableUnit::suited_to(grid);
    const std::string spacing =
        grid.physical ? fmt::format("{:.3g} {}", fmt::join(as_array(grid.spacing * unit.factor), " × "), unit.symbol())
                      : "The file gives no voxel size";
    return fmt::format("{} voxels, {}\n{}", describe(grid.size), name_of(header.type), spacing);
}

}  // namespace

StepsPanel::StepsPanel(Session& session)
    : session_(session),
      list_(new QListWidget),
      summary_(plain_label("hint")),
      findings_(plain_label("hint")),
      pin_(new QPushButton("Pin these values")),
      form_place_(new QVBoxLayout),
      notes_(plain_label("note")),
      warning_(icon(Symbol::warning)) {
    list_->setObjectName("steps");
    list_->setDragDropMode(QAbstractItemView::InternalMove);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list_->setToolTip("The views show the selected step. Untick a step to skip it, or drag it to another place.");

    notes_->setObjectName("step_notes");
    pin_->setObjectName("pin");
    pin_->setToolTip("Keep the values that the step found, so that a recipe uses the same on every scan");
    pin_->hide();
    connect(pin_, &QPushButton::clicked, this, [this] {
        if (const StackEntry* entry = session_.project.current().selected()) session_.stack.pin_findings(entry->id);
    });

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->addWidget(heading("Steps"));
    column->addWidget(list_);
    column->addLayout(make_buttons());
    column->addWidget(summary_);
    QPushButton* spacing = make_button({"set_spacing", "Set the voxel size", "Add a step that states or corrects it"},
                                       [this] { session_.stack.add_step(voxel_size_step()); });
    follow(spacing, {session.project.changed},
           [this, spacing] { spacing->setVisible(session_.scan.is_open() && session_.project.current().shown == 0); });
    column->addWidget(spacing, 0, Qt::AlignLeft);
    column->addLayout(form_place_);
    // Below the controls, which must not move when a result arrives.
    column->addWidget(findings_);
    column->addWidget(pin_);
    column->addWidget(notes_);
    column->addWidget(make_fixed_note(session));
    column->addStretch();

    follow_list();
    follow(this, {session.project.changed, session.preview.outcome_changed}, [this] { refresh(); });
    refresh();
}

QLayout* StepsPanel::make_buttons() {
    auto* row = new QHBoxLayout;
    auto* add = new QPushButton(icon(Symbol::plus), "Add step");
    add->setObjectName("add_step");
    add->setToolTip("Add a step after the selected one (Ctrl+K)");
    auto* chooser = new StepChooser(session_, this);
    connect(add, &QPushButton::clicked, this, [chooser, add] { chooser->show_below(*add); });
    add_shortcut(this, QKeySequence("Ctrl+K"), "Add a step", [add] { add->click(); });
    row->addWidget(add);
    row->addStretch();

    const auto button = [&](Symbol symbol, const char* name, const char* tip,
                            const std::function<void(std::size_t)>& act) {
        auto* made = new QToolButton;
        made->setIcon(icon(symbol));
        made->setObjectName(name);
        made->setToolTip(tip);
        connect(made, &QToolButton::clicked, this, [this, act] { act(session_.project.current().shown - 1); });
        row->addWidget(made);
        return made;
    };
    up_ = button(Symbol::up, "move_up", "Run this step earlier",
                 [this](std::size_t at) { session_.stack.move_step(at, at - 1); });
    down_ = button(Symbol::down, "move_down", "Run this step later",
                   [this](std::size_t at) { session_.stack.move_step(at, at + 1); });
    remove_ = button(Symbol::remove, "remove_step", "Remove this step (Delete)",
                     [this](std::size_t at) { session_.stack.remove_step(at); });
    connect(new QShortcut(QKeySequence::Delete, list_, nullptr, nullptr, Qt::WidgetShortcut), &QShortcut::activated,
            remove_, &QToolButton::click);
    return row;
}

void StepsPanel::follow_list() {
    connect(list_, &QListWidget::currentRowChanged, this, [this](int row) {
        if (!is_refreshing_ && row >= 0) session_.project.show(row);
    });
    connect(list_, &QListWidget::itemChanged, this, [this](QListWidgetItem* item) {
        const int row = list_->row(item);
        if (!is_refreshing_ && row > 0) session_.stack.enable_step(row - 1, item->checkState() == Qt::Checked);
    });
    connect(list_->model(), &QAbstractItemModel::rowsMoved, this,
            [this](const QModelIndex&, int from, int, const QModelIndex&, int before) {
                // Nothing goes above the original.
                session_.stack.move_step(from - 1, std::max(before > from ? before - 1 : before, 1) - 1);
                refresh();
            });
}

void StepsPanel::refresh() {
    const QScopedValueRollback refreshing(is_refreshing_, true);
    const Project& project = session_.project.current();
    setEnabled(session_.scan.is_open());
    up_->setEnabled(project.shown > 1);
    down_->setEnabled(project.shown > 0 && project.shown < project.stack.size());
    remove_->setEnabled(project.shown > 0);
    if (!session_.scan.is_open()) return;
    refresh_rows();
    refresh_details();
}

// Rows are changed in place, because this may run within a signal of the list.
void StepsPanel::refresh_rows() {
    const Project& project = session_.project.current();
    const int rows = static_cast<int>(project.stack.size()) + 1;
    while (list_->count() < rows) list_->addItem("");
    while (list_->count() > rows) delete list_->takeItem(rows);
    fit_rows(*list_, 3, 9);

    const auto set_flags = [](QListWidgetItem* item, Qt::ItemFlags flags) {
        if (item->flags() != flags) item->setFlags(flags);
    };
    constexpr Qt::ItemFlags usable = Qt::ItemIsEnabled | Qt::ItemIsSelectable;
    list_->item(0)->setText(QString::fromStdString(name_of_source(session_.scan.path())));
    list_->item(0)->setData(Qt::CheckStateRole, {});
    set_flags(list_->item(0), usable);
    for (int row = 1; row < rows; ++row) {
        const StackEntry& entry = project.stack.at(row - 1);
        const StepStatus* status = session_.preview.status_of(entry.id);
        const bool failed = status != nullptr && status->failed;
        QListWidgetItem* item = list_->item(row);
        item->setText(row_text(entry.invocation));
        item->setCheckState(entry.enabled ? Qt::Checked : Qt::Unchecked);
        if (item->icon().isNull() == failed)
            item->setData(Qt::DecorationRole, failed ? QVariant(warning_) : QVariant());
        set_flags(item, usable | Qt::ItemIsUserCheckable | Qt::ItemIsDragEnabled);
    }
    if (list_->currentRow() != static_cast<int>(project.shown)) list_->setCurrentRow(static_cast<int>(project.shown));
}

void StepsPanel::refresh_details() {
    const StackEntry* entry = session_.project.current().selected();
    if (form_ != nullptr && (entry == nullptr || !form_->serves(*entry))) {
        ParameterForm* old = std::exchange(form_, nullptr);
        old->hide();
        old->deleteLater();
    }
    std::string summary =
        entry != nullptr ? entry->invocation.step().summary + "." : describe_header(session_.scan.header());
    std::vector<std::string> notes;
    if (entry != nullptr) {
        if (form_ == nullptr) form_place_->addWidget(form_ = new ParameterForm(session_, *entry));
        form_->display(entry->invocation);
    }
    // A failure before the selected step is also why that one shows nothing.
    QString findings;
    for (const StepStatus& status : session_.preview.outcome().steps) {
        const bool is_selected = entry != nullptr && status.id == entry->id;
        // The banner tells of an edit that changed nothing.
        if ((is_selected && !entry->invocation.step().edits_layers) || status.failed) {
            for (const std::string& note : status.notes)
                notes.push_back(is_selected ? without_step_name(in_window_terms(note)) : in_window_terms(note));
        }
        if (!is_selected) continue;
        findings = findings_text(status.findings);
    }
    pin_->setVisible(entry != nullptr && !session_.preview.chosen_values(*entry).empty());
    summary_->setText(QString::fromStdString(summary));
    findings_->setText(findings);
    findings_->setVisible(!findings.isEmpty());
    notes_->setText(QString::fromStdString(fmt::format("{}", fmt::join(notes, "\n"))));
    notes_->setVisible(!notes.empty());
}

}  // namespace voxwright
