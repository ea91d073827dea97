#include "app/window/panels/measurements_panel.hpp"

#include <array>

#include <QHeaderView>
#include <QSignalBlocker>
#include <fmt/format.h>

#include "app/window/dialogs/file_dialog.hpp"
#include "app/window/panels/curve_plot.hpp"
#include "app/window/widgets/controls.hpp"
#include "app/window/widgets/follow.hpp"
#include "core/io/files/file_names.hpp"
#include "core/pipeline/source.hpp"

namespace voxwright {

namespace {

const std::array<Caption, Measurement::shape_names.size()> shape_captions{
    {{"ruler", "Ruler", "Drag to measure a distance"},
     {"angle", "Angle", "Drag from one end to the vertex, and then click the other end"},
     {"landmark", "Landmark", "Click to mark a point"},
     {"ellipse", "Ellipse", "Drag over a slice, for the area, mean and SD of a region"},
     {"freehand", "Freehand", "Draw around a region in a slice, for its area, mean and SD"},
     {"profile", "Profile", "Drag to plot the values along a line"}}};

std::string values_text(std::span<const Reading> readings) {
    std::string text;
    for (const Reading& reading : readings) {
        text += fmt::format("{}{}{}", text.empty() ? "" : "; ",
                            reading.layer == original_name ? "" : reading.layer + " ", reading_text(reading));
        if (reading.count > 1) text += fmt::format(" ({:.4g} to {:.4g})", reading.least, reading.most);
    }
    return text;
}

}  // namespace

MeasurementsPanel::MeasurementsPanel(Session& session, Tools& tools)
    : session_(session), tools_(tools), list_(new QTreeWidget) {
    list_->setObjectName("measurements");
    list_->setHeaderLabels({"Name", "Shape", "Size or position", "Mean ± SD (min to max)"});
    list_->setRootIsDecorated(false);
    list_->setToolTip("Click a measurement to go there, and double-click to name it");
    list_->setEditTriggers(QAbstractItemView::NoEditTriggers);
    list_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    list_->setMinimumHeight(70);
    list_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    list_->header()->setMinimumSectionSize(70);
    connect(list_, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* item) {
        if (item != nullptr) session_.measuring.go_to(list_->indexOfTopLevelItem(item));
    });
    connect(list_, &QTreeWidget::itemClicked, this,
            [this](QTreeWidgetItem* item) { session_.measuring.go_to(list_->indexOfTopLevelItem(item)); });
    connect(list_, &QTreeWidget::itemDoubleClicked, this, [this](QTreeWidgetItem* item) { list_->editItem(item, 0); });
    connect(list_, &QTreeWidget::itemChanged, this, [this](QTreeWidgetItem* item) {
        session_.measuring.rename(list_->indexOfTopLevelItem(item), item->text(0).toStdString());
    });

    auto* plot = new CurvePlot;
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(12, 8, 12, 6);
    grid->addLayout(make_shapes(), 0, 0);
    grid->addLayout(make_buttons(), 0, 1);
    grid->addWidget(list_, 1, 0);
    grid->addWidget(plot, 1, 1);
    grid->setRowStretch(1, 1);
    grid->setColumnStretch(0, 6);
    grid->setColumnStretch(1, 5);
    follow(this, {session.project.changed, session.preview.outcome_changed, session.measuring.changed}, [this, plot] {
        refresh_list();
        plot->display(session_.measuring.curves());
    });
}

QLayout* MeasurementsPanel::make_shapes() {
    auto* row = new QHBoxLayout;
    row->setSpacing(2);
    for (int index = 0; const Caption& caption : shape_captions) {
        const auto shape = Measurement::Shape(index++);
        const auto is_chosen = [this, shape] { return tools_.tool == Tool::measure && tools_.shape == shape; };
        QPushButton* button = make_button(caption, [this, shape, is_chosen] {
            tools_.tool = is_chosen() ? Tool::crosshair : Tool::measure;
            tools_.shape = shape;
            tools_.changed();
        });
        button->setCheckable(true);
        follow(button, {tools_.changed}, [button, is_chosen] { button->setChecked(is_chosen()); });
        row->addWidget(button);
    }
    row->addStretch();
    return row;
}

QLayout* MeasurementsPanel::make_buttons() {
    QPushButton* remove = make_button({"remove_measurement", "Remove", "Remove the selected measurement (Delete)"},
                                      [this] { session_.measuring.remove_selected(); });
    QPushButton* table = make_button({"export_measurements", "Export…", "Write all measurements as CSV"}, [this] {
        ask_where_to_save(this, "Export the measurements", beside(session_.scan.path(), "_measurements.csv"),
                          [this](const Path& path) { session_.exporter.export_measurements(path); });
    });
    QPushButton* over_time =
        make_button({"plot_over_time", "Plot over time",
                     "The mean of the selected region or landmark, or else the voxel under the crosshair"},
                    [this] { session_.measuring.plot_over_time(); });
    QPushButton* plot = make_button({"export_plot", "Export plot…", "Write the values of the plot as CSV"}, [this] {
        const Curves curves = session_.measuring.curves().value_or(Curves{});
        ask_where_to_save(this, "Export the plot", beside(session_.scan.path(), "_plot.csv"),
                          [this, curves](const Path& path) { session_.exporter.export_curves(path, curves); });
    });
    follow(remove, {session_.project.changed, session_.measuring.changed}, [=, this] {
        remove->setEnabled(session_.measuring.selected().has_value());
        table->setEnabled(!session_.project.current().measurements.empty());
        over_time->setEnabled(session_.project.times() > 1);
        plot->setEnabled(session_.measuring.curves().has_value());
    });
    return row_of({remove, table, nullptr, over_time, plot});
}

void MeasurementsPanel::refresh_list() {
    const std::vector<Measurement>& all = session_.project.current().measurements;
    const QSignalBlocker quiet(list_);
    while (list_->topLevelItemCount() > std::ssize(all)) delete list_->takeTopLevelItem(list_->topLevelItemCount() - 1);
    while (list_->topLevelItemCount() < std::ssize(all)) list_->addTopLevelItem(new QTreeWidgetItem);
    if (!session_.scan.is_open()) return;
    const Grid grid = session_.preview.grid();
    for (int row = 0; const Measurement& own : all) {
        QTreeWidgetItem& item = *list_->topLevelItem(row++);
        item.setFlags(item.flags() | Qt::ItemIsEditable);
        item.setText(0, QString::fromStdString(own.name));
        item.setText(1, shape_captions.at(static_cast<std::size_t>(own.shape)).title);
        item.setText(
            2, QString::fromStdString(own.shape == Measurement::Shape::landmark ? position_text(own.centre(), grid)
                                                                                : own.size_text(grid)));
        item.setText(3, QString::fromStdString(values_text(readings_for(own, session_.preview.outcome().readings))));
        item.setToolTip(3, item.text(3).toHtmlEscaped().replace("; ", "<br>"));
    }
    const std::optional<std::size_t> selected = session_.measuring.selected();
    list_->setCurrentItem(selected ? list_->topLevelItem(static_cast<int>(*selected)) : nullptr);
}

}  // namespace voxwright
