#include "app/window/panels/classes_panel.hpp"

#include <cmath>

#include <QHeaderView>
#include <QHideEvent>

#include "app/session/segment_table.hpp"
#include "app/session/wording.hpp"
#include "app/window/dialogs/file_dialog.hpp"
#include "app/window/widgets/controls.hpp"
#include "app/window/widgets/follow.hpp"
#include "app/window/widgets/theme.hpp"

namespace voxwright {

namespace {

QString number_text(double number) {
    return std::isnan(number) ? "–" : QString::number(number, 'g', 5);
}

}  // namespace

ClassesPanel::ClassesPanel(Session& session)
    : session_(session),
      table_(new QTableWidget),
      features_(plain_label("hint")),
      ranking_(new QWidget),
      failure_(plain_label("note")),
      guidance_(plain_label("hint")) {
    table_->setObjectName("class_table");
    table_->setEditTriggers(QAbstractItemView::NoEditTriggers);
    table_->setShowGrid(false);
    table_->verticalHeader()->setMaximumWidth(220);
    table_->verticalHeader()->setDefaultSectionSize(22);
    table_->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    table_->horizontalHeader()->setMinimumSectionSize(64);
    table_->horizontalHeader()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    table_->setToolTip(
        "Max diameter is the Feret diameter. HD95 and MSD are the 95% Hausdorff and the mean surface distance.");
    guidance_->setObjectName("segments_guidance");
    features_->setObjectName("features");
    features_->setAlignment(Qt::AlignTop);
    features_->setWordWrap(false);
    features_->setMinimumWidth(200);

    QCheckBox* uncertainty = make_tick(
        {session.options.changed},
        {"uncertainty", "Show uncertainty", "Tint the slices where the classifier is uncertain (U)"},
        [&session] { return session.options.requested_outputs().uncertainty; },
        [&session](bool ticked) {
            session.options.change_requested_outputs(
                [&](RequestedOutputs& requested_outputs) { requested_outputs.uncertainty = ticked; });
        });
    auto* actions = new QVBoxLayout;
    actions->addWidget(uncertainty);
    actions->addWidget(make_button(
        {"go_to_uncertainty", "Go to uncertain slices", "Go to the slices where a stroke would help most (N)"},
        [&session] { session.updater.go_to_uncertainty(); }));
    QPushButton* save = make_button({"export_classes", "Export table…", "Write the table as CSV"}, [this] {
        ask_where_to_save(this, "Export the table", beside(session_.scan.path(), "_classes.csv"),
                          [this](const Path& path) { session_.exporter.export_classes(path); });
    });
    follow(save, {session.preview.diagnostics_changed},
           [&session, save] { save->setEnabled(session.preview.diagnostics().tables.measured != nullptr); });
    actions->addLayout(make_table_options());
    actions->addWidget(save);
    actions->addStretch();
    auto* ranking = new QVBoxLayout(ranking_);
    ranking->setContentsMargins(0, 0, 0, 0);
    ranking->addWidget(heading("Feature importance"));
    ranking->addWidget(features_, 1);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(10, 7, 10, 8);
    row->setSpacing(16);
    auto* results = new QVBoxLayout;
    results->addWidget(failure_);
    results->addWidget(guidance_);
    results->addWidget(table_, 1);
    row->addLayout(results, 1);
    row->addWidget(ranking_);
    row->addLayout(actions);
    follow(this, {session.preview.outcome_changed, session.preview.diagnostics_changed}, [this] { refresh(); });
}

QLayout* ClassesPanel::make_table_options() {
    auto* layers = new QComboBox;
    layers->setObjectName("measured_layer");
    layers->setToolTip("The layer whose values the table gives");
    connect(layers, &QComboBox::activated, this, [this, layers] {
        session_.project.edit(
            [&](Project& own) { own.measured_layer = layers->currentData().toString().toStdString(); });
    });
    follow(layers, {session_.project.changed}, [this, layers] {
        layers->clear();
        layers->addItem("Values of the scan", "");
        for (const ProjectLayer& layer : session_.project.current().layers) {
            if (const QString name = QString::fromStdString(layer.name); !layer.is_labels)
                layers->addItem("Values of " + name, name);
        }
        layers->setCurrentIndex(
            std::max(layers->findData(QString::fromStdString(session_.project.current().measured_layer)), 0));
        layers->setEnabled(layers->count() > 1);
    });
    const auto compare_with = [this](const Path& path) {
        session_.project.edit([&](Project& own) { own.compared_file = path; });
    };
    QCheckBox* compare = make_tick(
        {session_.project.changed},
        {"compare_segments", "Compare with a file…", "Add Dice and surface distances to a second segmentation"},
        [this] { return !session_.project.current().compared_file.empty(); },
        [this, compare_with](bool ticked) {
            if (!ticked) return compare_with({});
            ask_for_file(this, "Compare with a second segmentation", session_.scan.path().parent_path(),
                         QString("Labels (%1)").arg(volume_patterns), compare_with);
        });
    auto* column = new QVBoxLayout;
    column->addWidget(layers);
    column->addWidget(compare);
    return column;
}

void ClassesPanel::showEvent(QShowEvent* /*event*/) {
    session_.options.change_requested_outputs(
        [](RequestedOutputs& requested_outputs) { requested_outputs.classes = true; });
}

void ClassesPanel::hideEvent(QHideEvent* event) {
    if (!event->spontaneous())
        session_.options.change_requested_outputs(
            [](RequestedOutputs& requested_outputs) { requested_outputs.classes = false; });
}

void ClassesPanel::refresh() {
    setEnabled(session_.scan.is_open());
    const Diagnostics& diagnostics = session_.preview.diagnostics();
    QStringList lines;
    for (const auto& [feature, share] :
         std::span(diagnostics.importances).first(std::min<std::size_t>(diagnostics.importances.size(), 7))) {
        lines << QString::number(100 * share, 'f', 0).rightJustified(3, u'\u2007') + "%   " +
                     QString::fromStdString(feature);
    }
    features_->setText(lines.join('\n'));
    ranking_->setVisible(!lines.empty());
    failure_->setText(QString::fromStdString(in_window_terms(diagnostics.tables.failure)));
    failure_->setVisible(!diagnostics.tables.failure.empty());

    const auto& labels = session_.preview.outcome().layers.labels;
    const bool has_particles = labels && are_particles(labels->header);
    guidance_->setText(has_particles
                           ? "These labels are particles. Their table is under Measure ▸ Particles."
                           : "There are no segments yet. Paint a few strokes, or add a step such as Threshold.");
    guidance_->setVisible(!labels || has_particles);
    // The first row and column are the headings, which stay in sight while the numbers scroll.
    std::vector<QStringList> cells{{""}};
    const SegmentRows rows =
        labels && diagnostics.tables.measured ? segment_rows(diagnostics.tables, labels->header) : SegmentRows{};
    for (const Column& column : rows.columns) cells.front() << QString::fromStdString(column.title);
    for (std::size_t i = 0; i < std::min<std::size_t>(rows.segments.size(), 1000); ++i) {
        QStringList& row = cells.emplace_back(QStringList{QString::fromStdString(rows.segments[i].name)});
        for (const Column& column : rows.columns) row << number_text(column.values[i]);
    }
    if (std::exchange(cells_, cells) == cells) return;
    table_->setColumnCount(static_cast<int>(cells.front().size()) - 1);
    table_->setHorizontalHeaderLabels(cells.front().mid(1));
    table_->setRowCount(static_cast<int>(cells.size()) - 1);
    for (int row = 0; row < table_->rowCount(); ++row) {
        table_->setVerticalHeaderItem(row, new QTableWidgetItem(cells[row + 1].front()));
        for (int column = 0; column < table_->columnCount(); ++column) {
            table_->setItem(row, column, new QTableWidgetItem(cells[row + 1][column + 1]));
            table_->item(row, column)->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
        }
    }
}

}  // namespace voxwright
