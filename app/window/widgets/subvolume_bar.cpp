#include "app/window/widgets/subvolume_bar.hpp"

#include "app/window/dialogs/file_dialog.hpp"
#include "app/window/widgets/controls.hpp"
#include "app/window/widgets/follow.hpp"
#include "app/window/widgets/theme.hpp"

namespace voxwright {

namespace {

std::string sentence_about(const WholeScan& scan) {
    const Subvolume& subvolume = scan.subvolume;
    const std::string whole = describe(scan.header.grid.size);
    const std::string detail =
        subvolume.is_reduced() ? fmt::format("reduced to {}", describe(subvolume.size())) : "at full resolution";
    if (subvolume.box.size == scan.header.grid.size)
        return fmt::format("This scan of {} voxels is too large to work on at once. This is an overview, {}.", whole,
                           detail);
    const auto [x, y, z] = subvolume.box.origin;
    return fmt::format(
        "This is a region of {} voxels from ({}, {}, {}), {}. Automatic thresholds come from the whole scan of {}.",
        describe(subvolume.box.size), x, y, z, detail, whole);
}

}  // namespace

QWidget* make_subvolume_bar(Session& session, const std::function<void(const std::function<void()>&)>& leave) {
    auto* bar = new QFrame;
    bar->setObjectName("subvolume_bar");
    QLabel* text = plain_label("notice");
    text->setObjectName("subvolume");
    text->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    const auto moving = [&session, leave](void (Loader::*open)()) {
        return [&session, leave, open] {
            const auto proceed = [&session, open] { (session.loader.*open)(); };
            const Project& project = session.project.current();
            const bool has_edits = std::ranges::any_of(
                project.stack, [](const StackEntry& entry) { return edits_in(entry).holds_work(); });
            project.strokes.empty() && !has_edits && project.keyframes.empty() ? proceed() : leave(proceed);
        };
    };
    QPushButton* region =
        make_button({"open_region", "Open region",
                     "At full resolution: what lies around the crosshair, or the 3D view's crop box if there is one"},
                    moving(&Loader::open_region));
    QPushButton* overview =
        make_button({"open_overview", "Overview", "Go back to all of the scan, with the same steps"},
                    moving(&Loader::open_overview));
    QPushButton* run = make_button(
        {"run_whole", "Run on whole scan…",
         "Apply the steps up to the selected one to every voxel, and write the result or its table"},
        [&session, bar] {
            ask_where_to_save(
                bar, "Write the result for the whole scan", beside(session.scan.path(), "_result.zarr"),
                [&session](const Path& path) { session.long_runs.run_on_whole_scan(path); },
                "OME-Zarr (*.zarr);;NRRD (*.nrrd);;NIfTI (*.nii.gz);;ImageJ TIFF (*.tif);;Table of particles (*.csv)");
        });
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(12, 5, 8, 5);
    row->addWidget(text, 1);
    for (QWidget* button : {region, overview, run}) row->addWidget(button);

    bar->hide();
    follow(bar, {session.scan.changed}, [&session, bar, text, overview] {
        const WholeScan* scan = session.scan.whole().get();
        bar->setVisible(scan != nullptr);
        if (scan == nullptr) return;
        text->setText(QString::fromStdString(sentence_about(*scan)));
        overview->setEnabled(scan->subvolume.box.size != scan->header.grid.size);
    });
    return bar;
}

}  // namespace voxwright
