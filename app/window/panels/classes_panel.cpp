#include "app/window/panels/classes_panel.hpp"

#include <cmath>

#include <QHeaderView>
#include <QHideEvent>

#include "app/window/dialogs/file_dialog.hpp"
#include "app/window/widgets/controls.hpp"
#include "app/window/widgets/follow.hpp"
#include "app/window/widgets/theme.hpp"
#include "core/io/nrrd/segments.hpp"

namespace voxwright {

namespace {

QString accuracy_text(const Diagnostics& diagnostics, std::uint32_t label) {
    const auto found = std::ranges::find(diagnostics.accuracies, label, &ClassAccuracy::label);
    if (found == diagnostics.accuracies.end()) return "–";
    return QString::number(100.0 * static_cast<double>(found->right) / static_cast<double>(found->samples), 'f', 1) +
           "%";
}

QString number_text(double number) {
    return std::isnan(number) ? "–" : QString::number(number, 'g', 5);
}

}  // namespace

ClassesPanel::ClassesPanel(Session& session)
    : session_(session), table_(new QTableWidget(0, 5)), features_(plain_label("hint")) {
    table_->setObjectName("class_table");
    table_->setEditTriggers(QAbstractItemView::NoEditTriggers);
    table_->setShowGrid(false);
    table_->verticalHeader()->hide();
    table_->verticalHeader()->setDefaultSectionSize(22);
    table_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    table_->horizontalHeader()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    table_->setToolTip(
        "Accuracy is that on whole strokes which were left out of training, so it needs two strokes of a class.");
    features_->setObjectName("features");
    features_->setAlignment(Qt::AlignTop);
    features_->setWordWrap(false);
    features_->setMinimumWidth(230);

    QCheckBox* uncertainty = make_tick(
        {session.options.changed},
        {"uncertainty", "Show uncertainty", "Tint the slices where the classifier is unsure (U)"},
        [&session] { return session.options.requested_outputs().uncertainty; },
        [&session](bool ticked) {
            session.options.change_requested_outputs(
                [&](RequestedOutputs& requested_outputs) { requested_outputs.uncertainty = ticked; });
        });
    auto* actions = new QVBoxLayout;
    actions->addWidget(uncertainty);
    actions->addWidget(
        make_button({"go_to_uncertainty", "Go to the most unsure slices", "There, a stroke would help most (N)"},
                    [&session] { session.updater.go_to_uncertainty(); }));
    QPushButton* save = make_button({"export_classes", "Export table…", "Write the classes' volumes as CSV"}, [this] {
        ask_where_to_save(this, "Export the table", beside(session_.scan.path(), "_classes.csv"),
                          [this](const Path& path) { session_.exporter.export_classes(path); });
    });
    QLabel* advice = plain_label("note");
    advice->setObjectName("advice");
    advice->setText("Paint more strokes, in other slices and places.");
    advice->setToolTip("A class is mostly wrong on strokes that were left out of training");
    follow(save, {session.preview.diagnostics_changed}, [&session, save, advice] {
        save->setEnabled(session.preview.diagnostics().classes != nullptr);
        advice->setVisible(std::ranges::any_of(session.preview.diagnostics().accuracies,
                                               [](const ClassAccuracy& own) { return 2 * own.right < own.samples; }));
    });
    actions->addWidget(save);
    actions->addWidget(advice);
    actions->addStretch();
    auto* ranking = new QVBoxLayout;
    ranking->addWidget(heading("Features that matter"));
    ranking->addWidget(features_, 1);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(10, 7, 10, 8);
    row->setSpacing(16);
    row->addWidget(table_, 1);
    row->addLayout(ranking);
    row->addLayout(actions);
    follow(this, {session.preview.outcome_changed, session.preview.diagnostics_changed}, [this] { refresh(); });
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
    if (lines.empty() && !diagnostics.classes) lines << "Paint two classes or more.";
    features_->setText(lines.join('\n'));

    const auto& labels = session_.preview.outcome().layers.labels;
    const bool physical = !diagnostics.classes || diagnostics.classes->physical;
    std::vector<QStringList> cells{{"Class", physical ? "Volume (ml)" : "Volume (voxels)", "Mean", "SD", "Accuracy"}};
    for (std::size_t i = 0;
         labels && diagnostics.classes && i < std::min<std::size_t>(diagnostics.classes->rows(), palette_size); ++i) {
        const Table& classes = *diagnostics.classes;
        const std::uint32_t label = classes.label_at(i);
        cells.push_back({QString::fromStdString(name_of_label(labels->header, label).name),
                         number_text(classes.values("volume")[i] / (physical ? 1000 : 1)),
                         number_text(classes.values("mean")[i]), number_text(classes.values("sd")[i]),
                         accuracy_text(diagnostics, label)});
    }
    if (std::exchange(cells_, cells) == cells) return;
    table_->setHorizontalHeaderLabels(cells.front());
    table_->horizontalHeaderItem(0)->setTextAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    table_->setRowCount(static_cast<int>(cells.size()) - 1);
    for (int row = 0; row < table_->rowCount(); ++row) {
        for (int column = 0; column < table_->columnCount(); ++column) {
            table_->setItem(row, column, new QTableWidgetItem(cells[row + 1][column]));
            if (column > 0) table_->item(row, column)->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
        }
    }
}

}  // namespace voxwright
