// What the document does with a scan of which only an excerpt is open.

#include <cmath>

#include "app/session/document.hpp"

namespace voxwright {

void Document::open_region() {
    if (!whole_) return;
    const Clipping& clipping = view_.rendering.clipping;
    const std::int64_t most = voxels_to_work_on(*engine_->connection.device);
    if (clipping.low == Clipping().low && clipping.high == Clipping().high)
        return open_subvolume({whole_->box_around(view_.cursor, most)});
    // The crop box lies on the shown result, which may itself be cropped.
    const Header& shown = outcome_.layers.header();
    const Region region = shown.region_of({.size = shown.grid.size}, false);
    const auto in_subvolume = [&](Vector3 shares) {
        for (int axis = 0; axis < 3; ++axis)
            shares[axis] = (std::lerp(region.low[axis], region.high[axis], shares[axis]) + 0.5) /
                           static_cast<double>(header().grid.size[axis]);
        return shares;
    };
    open_subvolume(Subvolume::of(whole_->header.grid,
                                 whole_->box_within(in_subvolume(clipping.low), in_subvolume(clipping.high)), most));
}

void Document::open_overview() {
    if (whole_) open_subvolume(overview_of(*engine_->connection.device, whole_->header.grid));
}

void Document::open_subvolume(const Subvolume& subvolume) {
    import_file(path(),
                [this, subvolume, hold = hold_edits(), wanted = request(),
                 &engine = *engine_](const Progress& progress) -> Worker::Delivery {
                    const Project carried = engine.evaluator.travelling_work(wanted, progress.part(0, 0.2));
                    Loaded loaded = load(
                        engine, {.path = wanted.whole->path, .options = wanted.whole->options, .subvolume = subvolume},
                        progress.part(0.2, 0.95));
                    loaded.whole->known_statistics = wanted.whole->known_statistics;
                    loaded.outcome = engine.evaluator.evaluate({.original = loaded.volume}, progress.part(0.95, 1));
                    progress.check();
                    return [this, loaded, carried] {
                        const View before = view_;
                        const bool shows_scan = outcome_.layers.header().quantity.empty();
                        adopt(loaded);
                        if (shows_scan) view_.look = automatic_look_ = before.look;
                        view_.rendering = before.rendering;
                        view_.rendering.clipping = {};
                        history_ = History(carried);
                        recompute();
                    };
                });
}

}  // namespace voxwright
