#include "app/window/panels/structure_panel.hpp"

#include <cmath>

#include <QHeaderView>
#include <QHideEvent>
#include <QMenu>
#include <fmt/format.h>

#include "app/engine/catalogue.hpp"
#include "app/session/structure_steps.hpp"
#include "app/session/wording.hpp"
#include "app/window/dialogs/file_dialog.hpp"
#include "app/window/panels/particle_rows.hpp"
#include "app/window/widgets/controls.hpp"
#include "app/window/widgets/theme.hpp"
#include "core/pipeline/step_text.hpp"
#include "filters/morphometry/morphometry.hpp"

namespace voxwright {

namespace {

/// The steps that show what the choice names, after the phases themselves.
constexpr std::array<std::string_view, 4> phase_maps{"", "thickness", "pores:only-closed=true", "skeleton:parts=true"};
constexpr int closed_pores = 2;

}  // namespace

StructurePanel::StructurePanel(Session& session)
    : session_(session),
      table_(new QTableWidget),
      distribution_(new SharePlot("thickness_plot", "The distribution of thickness, once that is measured.")),
      profile_(new SharePlot("profile_plot", "Select a step that gives a mask or labels, such as Otsu threshold.")),
      notes_(plain_label("note")),
      phase_(new QComboBox),
      unit_(new QComboBox) {
    table_->setObjectName("structure_table");
    table_->setToolTip(
        "Each phase within the sample. In a mask, label 0 is the pores or the marrow, with the porosity and Tb.Sp, and "
        "label 1 has BV/TV and Tb.Th.");
    table_->setEditTriggers(QAbstractItemView::NoEditTriggers);
    table_->setShowGrid(false);
    table_->verticalHeader()->setDefaultSectionSize(20);
    table_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    table_->horizontalHeader()->setMinimumSectionSize(84);
    table_->horizontalHeader()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    distribution_->setToolTip("The share of each phase's volume in each class of thickness");
    profile_->setToolTip("The share of each phase in each slice of the sample");
    notes_->setObjectName("structure_notes");

    auto* controls = new QHBoxLayout;
    add_measure_ticks(*controls);
    controls->addStretch();
    add_map_choice(*controls);
    add_exports(*controls);
    auto* results = new QHBoxLayout;
    results->addWidget(table_, 4);
    results->addWidget(distribution_, 3);
    results->addWidget(profile_, 3);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(10, 7, 10, 8);
    column->addLayout(controls);
    column->addWidget(notes_);
    column->addLayout(results, 1);
    for (QWidget* part : std::initializer_list<QWidget*>{table_, distribution_, profile_})
        part->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    follow(this, {session.preview.diagnostics_changed, session.scan.changed}, [this] { refresh(); });
}

void StructurePanel::add_measure_ticks(QLayout& row) {
    const auto setting = [this](const char* name) { return structure_settings(session_.project.current()).word(name); };
    for (const char* measure : optional_measures) {
        const QString name = measure;
        row.addWidget(make_tick(
            {session_.project.changed},
            {measure, name.left(1).toUpper() + name.mid(1),
             QString::fromStdString(morphometry_step.parameter(measure).help)},
            [=] { return setting(measure) == "true"; },
            [this, measure](bool ticked) { set_structure_value(session_, measure, ticked ? "true" : "false"); }));
    }
    row.addWidget(make_choice(
        {session_.project.changed}, {"profile_axis", "", "The axis of the profile"},
        {"Profile along x", "Profile along y", "Profile along z"}, [=] { return setting("axis").front() - 'x'; },
        [this](int axis) { set_structure_value(session_, "axis", std::string(1, "xyz"[axis])); }));
}

void StructurePanel::add_map_choice(QLayout& row) {
    const auto shown = [this] {
        const Invocation* map = shown_phase_map(session_.project.current());
        if (map == nullptr) return 0;
        phase_->setCurrentIndex(std::max(phase_->findData(map->level("label").value_or(1)), 0));
        const auto is_shown = [&](std::string_view own) { return own.starts_with(map->step().name); };
        return static_cast<int>(std::ranges::find_if(phase_maps, is_shown) - phase_maps.begin());
    };
    map_ = make_choice({session_.project.changed}, {"phase_map", "", "What the slices and the 3D view show"},
                       {"Phases", "Thickness", "Closed pores", "Skeleton"}, shown, [this](int index) {
                           // Pores are nearly always label 0.
                           if (index == closed_pores) phase_->setCurrentIndex(0);
                           show_map(index);
                       });
    phase_->setObjectName("mapped_phase");
    phase_->setToolTip("The phase whose thickness, pores or skeleton are shown");
    phase_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    connect(phase_, &QComboBox::activated, this, [this] {
        if (map_->currentIndex() > 0) show_map(map_->currentIndex());
    });
    row.addWidget(new QLabel("Show"));
    row.addWidget(map_);
    row.addWidget(phase_);
}

void StructurePanel::show_map(int index) {
    if (index == 0) return show_phase_map(session_, std::nullopt);
    Invocation map = parse_step(all_steps(), std::string(phase_maps.at(index)));
    if (phase_->count() > 0) map.set("label", phase_->currentData().toDouble());
    show_phase_map(session_, map);
}

TableUnit StructurePanel::unit() const {
    const bool physical = session_.scan.is_open() && session_.preview.grid().physical;
    return TableUnit::of(physical, physical && unit_->currentIndex() == 1 ? "um" : "");
}

void StructurePanel::add_exports(QLayout& row) {
    unit_->addItems({"mm", "µm"});
    unit_->setObjectName("structure_unit");
    unit_->setToolTip("The unit of length, here and in the exported tables");
    connect(unit_, &QComboBox::activated, this, [this] {
        has_chosen_unit_ = true;
        refresh();
    });
    row.addWidget(unit_);
    QPushButton* save = make_menu_button({"export_structure", "Export", "Write a table as CSV"});
    for (const auto& entry : {std::pair("Table…", ""),
                              {"Profile…", profile_detail},
                              {"Distribution of thickness…", distribution_detail},
                              {"Branches…", branches_detail}}) {
        const std::string detail = entry.second;
        const std::string ending = fmt::format("_{}.csv", detail.empty() ? "structure" : detail);
        QAction* action = save->menu()->addAction(entry.first, [this, detail, ending] {
            ask_where_to_save(
                this, "Export the table", beside(session_.scan.path(), ending),
                [this, detail](const Path& path) { session_.exporter.export_structure(path, detail, unit()); });
        });
        action->setObjectName(QString::fromStdString("export_structure_" + detail));
        enable_while(action, {session_.preview.diagnostics_changed},
                     [this, detail] { return measured() && (detail.empty() || measured()->details.contains(detail)); });
    }
    QPushButton* batch =
        make_button({"structure_of_scans", "Batch…", "Run these steps on many scans, into one table of their phases"},
                    [this] { measure_other_scans(); });
    follow(batch, {session_.preview.diagnostics_changed}, [this, batch] { batch->setEnabled(measured() != nullptr); });
    row.addWidget(save);
    row.addWidget(batch);
}

void StructurePanel::measure_other_scans() {
    const auto ask_for_table = [this](const std::vector<Path>& scans) {
        ask_where_to_save(this, "The table for all scans", scans.front().parent_path() / "structure.csv",
                          [this, scans](const Path& table) {
                              session_.long_runs.measure_scans(scans, table, unit().name == "um" ? "um" : "",
                                                               LongRuns::Rows::phases);
                          });
    };
    ask_for_files(this, "Choose the scans to measure", session_.scan.path().parent_path(),
                  QString("Volumes (%1)").arg(volume_patterns), ask_for_table);
}

void StructurePanel::showEvent(QShowEvent* /*event*/) {
    session_.options.change_requested_outputs([](RequestedOutputs& outputs) { outputs.structure = true; });
}

void StructurePanel::hideEvent(QHideEvent* event) {
    if (!event->spontaneous())
        session_.options.change_requested_outputs([](RequestedOutputs& outputs) { outputs.structure = false; });
}

void StructurePanel::refresh() {
    setEnabled(session_.scan.is_open());
    const std::vector<std::string>& notes = session_.preview.diagnostics().structure.notes;
    notes_->setText(QString::fromStdString(in_window_terms(fmt::format("{}", fmt::join(notes, " ")))));
    notes_->setVisible(!notes.empty());
    const std::shared_ptr<const Table> table = measured() ? measured() : std::make_shared<Table>();
    unit_->setVisible(table->physical);
    if (!has_chosen_unit_) unit_->setCurrentIndex(shown_unit(session_).name == "um" ? 1 : 0);
    std::vector<QColor> colours;
    for (std::size_t row = 0; row < table->rows(); ++row)
        colours.push_back(table->label_at(row) == 0 ? theme::text : to_qt(label_colour(table->label_at(row))));
    fill_table(*table, unit(), colours);
    for (const auto& [plot, detail] : {std::pair(distribution_, distribution_detail), {profile_, profile_detail}})
        plot->display(table->details.contains(detail) ? table->details.at(detail) : nullptr, unit(), colours);

    if (table->rows() == 0) return;
    const Invocation* map = shown_phase_map(session_.project.current());
    const QVariant chosen = map != nullptr ? QVariant(map->level("label").value_or(1)) : phase_->currentData();
    phase_->clear();
    for (const double label : table->values(Table::label_column))
        phase_->addItem(QString("of label %1").arg(label, 0, 'f', 0), label);
    const int index = phase_->findData(chosen);
    phase_->setCurrentIndex(index >= 0 ? index : std::min(phase_->count() - 1, 1));
}

// The phases are few and the measures many, so the table is turned.
void StructurePanel::fill_table(const Table& table, const TableUnit& unit, const std::vector<QColor>& colours) {
    table_->setColumnCount(static_cast<int>(table.rows()));
    table_->setRowCount(std::max(static_cast<int>(table.columns.size()) - 1, 0));
    for (int phase = 0; phase < table_->columnCount(); ++phase) {
        auto* heading = new QTableWidgetItem(QString("Label %1").arg(table.label_at(phase)));
        heading->setForeground(colours[phase]);
        table_->setHorizontalHeaderItem(phase, heading);
    }
    for (int row = 0; row < table_->rowCount(); ++row) {
        const Column& measure = table.columns[row + 1];
        table_->setVerticalHeaderItem(row, new QTableWidgetItem(title_of(measure, unit)));
        for (int phase = 0; phase < table_->columnCount(); ++phase) {
            const double value = unit.value(measure, phase);
            table_->setItem(row, phase, new QTableWidgetItem(std::isnan(value) ? "–" : QString::number(value, 'g', 5)));
            table_->item(row, phase)->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
        }
    }
}

}  // namespace voxwright
