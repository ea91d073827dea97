#include "app/window/panels/particle_panel.hpp"

#include <cmath>

#include <QBoxLayout>
#include <QHeaderView>
#include <QHideEvent>
#include <QPushButton>
#include <QScopedValueRollback>
#include <fmt/format.h>

#include "app/session/selection.hpp"
#include "app/window/dialogs/file_dialog.hpp"
#include "app/window/widgets/controls.hpp"
#include "app/window/widgets/follow.hpp"
#include "app/window/widgets/hand_tools.hpp"
#include "app/window/widgets/theme.hpp"
#include "core/text.hpp"

namespace voxwright {

ParticlePanel::ParticlePanel(Session& session, Tools& tools)
    : session_(session),
      rows_(new ParticleRows(this)),
      table_(new QTableView),
      plot_(new SizePlot(session)),
      summary_(plain_label("summary")),
      ramp_(new QLabel),
      colour_(new QComboBox),
      filter_(new QComboBox),
      unit_(new QComboBox) {
    set_up_table();
    summary_->setObjectName("particle_summary");
    summary_->setToolTip(
        "Large particles touch the border more often. Once those are dropped, the others are weighted for that.");
    summary_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    summary_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    colour_->addItem("By label");

    auto* left = new QVBoxLayout;
    left->addLayout(make_colour_row());
    left->addWidget(table_, 1);
    auto* right = new QVBoxLayout;
    right->addLayout(make_filter_row());
    right->addWidget(plot_, 1);
    auto* both = new QHBoxLayout;
    both->setSpacing(10);
    both->addLayout(make_actions(tools));
    both->addLayout(left, 5);
    both->addLayout(right, 3);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(10, 7, 10, 4);
    column->addLayout(both, 1);
    column->addWidget(summary_);
    // Otherwise their preferred heights would push the summary out of sight.
    for (QWidget* part : std::initializer_list<QWidget*>{table_, plot_})
        part->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    follow(this, {session.options.changed, session.preview.outcome_changed, session.view.changed},
           [this] { refresh(); });
}

void ParticlePanel::set_up_table() {
    table_->setObjectName("particle_table");
    table_->setToolTip("Click a heading to sort, and a row to go to its particle");
    table_->setModel(rows_);
    table_->setSelectionBehavior(QAbstractItemView::SelectRows);
    table_->setSelectionMode(QAbstractItemView::SingleSelection);
    table_->setShowGrid(false);
    table_->setWordWrap(false);
    table_->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    table_->verticalHeader()->hide();
    table_->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    table_->verticalHeader()->setDefaultSectionSize(22);
    table_->horizontalHeader()->setDefaultSectionSize(150);

    table_->horizontalHeader()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    table_->horizontalHeader()->setHighlightSections(false);
    table_->horizontalHeader()->setSortIndicator(0, Qt::AscendingOrder);
    table_->setSortingEnabled(true);
    const auto go_to = [this](const QModelIndex& index) {
        if (!is_refreshing_ && index.isValid())
            go_to_particle(session_, rows_->table(), rows_->row_in_table(index.row()));
    };
    connect(table_, &QTableView::clicked, this, go_to);
    connect(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [go_to](const QItemSelection& selected) {
                go_to(selected.empty() ? QModelIndex() : QModelIndex(selected.front().topLeft()));
            });
    connect(
        table_->horizontalHeader(), &QHeaderView::sortIndicatorChanged, this, [this] { refresh(); },
        Qt::QueuedConnection);
}

QLayout* ParticlePanel::make_colour_row() {
    colour_->setObjectName("particle_colour");
    colour_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    colour_->setToolTip("Colour the particles by a column");
    connect(colour_, &QComboBox::activated, this, [this](int index) {
        restyle([&](ParticleStyle& style) {
            style.colour_column = index > 0 ? std::optional(listed_columns_.at(index - 1).toStdString()) : std::nullopt;
        });
    });
    unit_->addItems({"mm", "µm"});
    unit_->setToolTip("The unit of length, here and in the exported table");
    connect(unit_, &QComboBox::activated, this, [this] {
        has_chosen_unit_ = true;
        refresh();
    });
    ramp_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* row = new QHBoxLayout;
    row->addWidget(new QLabel("Colour"));
    row->addWidget(colour_);
    row->addWidget(ramp_, 1);
    row->addWidget(unit_);
    return row;
}

QLayout* ParticlePanel::make_actions(Tools& tools) {
    QPushButton* find =
        make_button({"find_particles", "Find particles",
                     "Denoise, flatten, threshold, fill holes, split, and drop specks and particles at the border"},
                    [this] { session_.stack.segment_by_recipe("particles"); });
    find->setIcon(icon(Symbol::particles));
    auto* save = new QPushButton(icon(Symbol::out), "Export table…");
    save->setObjectName("export_table");
    save->setToolTip("Write the particles that are shown as CSV");
    connect(save, &QPushButton::clicked, this, [this] {
        ask_where_to_save(this, "Export the table", beside(session_.scan.path(), "_particles.csv"),
                          [this](const Path& path) { session_.exporter.export_table(path, unit()); });
    });
    QPushButton* batch =
        make_button({"measure_scans", "Batch…", "Run these steps on many scans, into one table of all their particles"},
                    [this] { measure_other_scans(); });
    follow(save, {session_.preview.outcome_changed}, [this, save, batch] {
        for (QPushButton* button : {save, batch}) button->setEnabled(session_.preview.outcome().particles != nullptr);
    });
    auto* column = new QVBoxLayout;
    column->addWidget(find);
    column->addLayout(
        row_of({make_tool_button(session_, tools, Tool::cut), make_tool_button(session_, tools, Tool::merge)}));
    column->addStretch();
    column->addWidget(save);
    column->addWidget(batch);
    return column;
}

void ParticlePanel::measure_other_scans() {
    const auto ask_for_table = [this](const std::vector<Path>& scans) {
        const auto measure = [this, scans](const Path& table) {
            const auto& particles = session_.preview.outcome().particles;
            session_.long_runs.measure_scans(
                scans, table, unit().name == "um" ? "um" : "",
                particles && particles->summary ? LongRuns::Rows::particles : LongRuns::Rows::others);
        };
        ask_where_to_save(this, "The table for all scans", scans.front().parent_path() / "particles.csv", measure, "",
                          [](const Path& table) { return std::vector{LongRuns::summaries_beside(table)}; });
    };
    ask_for_files(this, "Choose the scans to measure", session_.scan.path().parent_path(),
                  QString("Volumes (%1)").arg(volume_patterns), ask_for_table);
}

QLayout* ParticlePanel::make_filter_row() {
    filter_->setObjectName("particle_filter");
    filter_->setToolTip("The column to plot, and to filter by");
    connect(filter_, &QComboBox::activated, this, [this](int index) {
        restyle([&](ParticleStyle& style) { style = {style.colour_column, listed_columns_.at(index).toStdString()}; });
    });
    ends_ = {make_filter_end("filter_low", &Interval::low), make_filter_end("filter_high", &Interval::high)};
    auto* row = new QHBoxLayout;
    row->addWidget(filter_, 1);
    row->addWidget(new QLabel("from"));
    row->addWidget(ends_[0]);
    row->addWidget(new QLabel("to"));
    row->addWidget(ends_[1]);
    return row;
}

ValueField* ParticlePanel::make_filter_end(const char* name, std::optional<double> Interval::*end) {
    auto* field = new ValueField([this, end](const std::string& text) {
        const auto number = parse_number(text);
        restyle([&](ParticleStyle& style) {
            style.filter.*end = number ? std::optional(*number / factor_of(style.filter_column)) : std::nullopt;
        });
    });
    field->setObjectName(name);
    field->setPlaceholderText("any");
    field->setToolTip("Particles beyond this are hidden");
    return field;
}

void ParticlePanel::showEvent(QShowEvent* /*event*/) {
    session_.options.set_particle_style(particle_style());
    refresh();
}

void ParticlePanel::hideEvent(QHideEvent* event) {
    if (!event->spontaneous()) session_.options.set_particle_style(std::nullopt);
}

void ParticlePanel::restyle(const std::function<void(ParticleStyle&)>& change) {
    ParticleStyle changed = particle_style();
    change(changed);
    session_.options.set_particle_style(changed);
    refresh();
}

const ParticleStyle& ParticlePanel::particle_style() const {
    return session_.options.last_particle_style();
}

TableUnit ParticlePanel::unit() const {
    const bool physical = session_.scan.is_open() && session_.preview.grid().physical;
    return TableUnit::of(physical, physical && unit_->currentIndex() == 1 ? "um" : "");
}

double ParticlePanel::factor_of(const std::string& column) const {
    const auto& particles = session_.preview.outcome().particles;
    const Column* found = particles ? particles->table->find(column) : nullptr;
    return std::pow(unit().factor, found != nullptr ? found->dimension : 0);
}

void ParticlePanel::list_columns() {
    const auto& particles = session_.preview.outcome().particles;
    if (!particles) return;
    const std::vector<Column>& columns = particles->table->columns;
    QStringList names;
    for (const Column& column : columns) names << QString::fromStdString(column.name);
    if (std::exchange(listed_columns_, names) == names) return;
    while (colour_->count() > 1) colour_->removeItem(1);
    filter_->clear();
    for (const Column& column : columns) {
        for (QComboBox* box : {colour_, filter_})
            box->addItem(QString::fromStdString(column.title.empty() ? column.name : column.title));
    }
}

void ParticlePanel::refresh() {
    const QScopedValueRollback refreshing(is_refreshing_, true);
    const bool physical = session_.scan.is_open() && session_.preview.grid().physical;
    unit_->setVisible(physical);
    if (physical && !has_chosen_unit_) unit_->setCurrentIndex(shown_unit(session_).name == "um" ? 1 : 0);
    list_columns();
    const auto index_of = [&](const std::string& name) {
        return static_cast<int>(listed_columns_.indexOf(QString::fromStdString(name)));
    };
    colour_->setCurrentIndex(index_of(particle_style().colour_column.value_or("")) + 1);
    filter_->setCurrentIndex(index_of(particle_style().filter_column));
    const int columns_before = rows_->columnCount({});
    rows_->display(session_.preview.outcome().particles, unit());
    for (int column = columns_before; column < rows_->columnCount({}); ++column)
        table_->setColumnWidth(column, std::max(table_->horizontalHeader()->sectionSizeHint(column), 84));
    plot_->display(unit());
    refresh_texts();
    follow_selection();
}

void ParticlePanel::refresh_texts() {
    const auto text = [&](std::optional<double> value, const std::string& column) {
        return value ? fmt::format("{:.5g}", *value * factor_of(column)) : "";
    };
    ends_[0]->display(text(particle_style().filter.low, particle_style().filter_column));
    ends_[1]->display(text(particle_style().filter.high, particle_style().filter_column));
    const auto& particles = session_.preview.outcome().particles;
    std::string ramp;
    std::string summary =
        "Press Find particles, or select a step that gives labels, such as Connected components or Split particles.";
    if (particles)
        summary = fmt::format("{} of {} rows", std::ranges::count(particles->is_shown, 1), particles->is_shown.size());
    if (const std::optional<Summary> summarised = particles ? particles->summary : std::nullopt) {
        const Summary& found = *summarised;
        const std::size_t all = particles->is_shown.size();
        summary = fmt::format("{}{} particles; volume fraction {:.3g}% of the {}", found.count,
                              std::cmp_less(found.count, all) ? fmt::format(" of {}", all) : "",
                              100 * found.volume_fraction, found.sample);
        const bool has_dropped =
            particles->table->fraction.value_or(VolumeFraction{}).is_before_dropping || std::cmp_less(found.count, all);
        if (has_dropped) summary += ", before any was dropped";
        const auto line = [&](const char* by, const Vector3& diameters) {
            return fmt::format("by {}: {:.4g} {}", by, fmt::join(as_array(diameters * unit().factor), ", "),
                               unit().symbol());
        };
        if (found.count > 0)
            summary += "\nD10, D50, D90 " + line("number", found.by_number) + "; " + line("volume", found.by_volume);
        if (found.is_weighted) summary += "; Miles–Lantuéjoul weights";
    }
    const std::optional<std::string>& coloured = particle_style().colour_column;
    if (particles && coloured && colour_->currentIndex() > 0) {
        for (int i = 0; i < 12; ++i)
            ramp += fmt::format("<font color='{}'>█</font>", to_qt(ramp_colour(i / 11.0)).name().toStdString());
        ramp =
            fmt::format("{} {} {}", text(particles->ramp.low, *coloured), ramp, text(particles->ramp.high, *coloured));
    }
    summary_->setText(QString::fromStdString(summary));
    ramp_->setText(QString::fromStdString(ramp));
}

void ParticlePanel::follow_selection() {
    const std::uint32_t label = session_.view.current().selected_label;
    const QItemSelection selection = table_->selectionModel()->selection();
    if (label == (selection.empty() ? 0 : rows_->label_at(selection.front().top()))) return;
    const int row = rows_->row_of(label);
    if (row < 0) return table_->clearSelection();
    table_->selectRow(row);
    table_->scrollTo(rows_->index(row, std::max(table_->columnAt(0), 0)), QAbstractItemView::PositionAtCenter);
}

}  // namespace voxwright
