// What the document does with a scan of which only an excerpt is open.

#include <cmath>

#include "app/document/document.hpp"

namespace voxwright {

void Document::open_region() {
    if (!whole_) return;
    const Clipping& clipping = view_.rendering.clipping;
    const std::int64_t most = voxels_to_work_on(*engine_->connection.device);
    if (clipping.low == Clipping().low && clipping.high == Clipping().high)
        return open_excerpt({whole_->box_around(view_.cursor, most)});
    // The crop box lies on the shown result, which may itself be cropped.
    const Header& shown = outcome_.scene.header();
    const Region region = shown.region_of({.size = shown.grid.size}, false);
    const auto in_excerpt = [&](Vector3 shares) {
        for (int axis = 0; axis < 3; ++axis)
            shares[axis] = (std::lerp(region.low[axis], region.high[axis], shares[axis]) + 0.5) /
                           static_cast<double>(header().grid.size[axis]);
        return shares;
    };
    open_excerpt(Excerpt::of(whole_->header.grid,
                             whole_->box_within(in_excerpt(clipping.low), in_excerpt(clipping.high)), most));
}

void Document::open_overview() {
    if (whole_) open_excerpt(overview_of(*engine_->connection.device, whole_->header.grid));
}

void Document::open_excerpt(const Excerpt& excerpt) {
    import_file(path(),
                [this, excerpt, hold = hold_edits(), wanted = request(),
                 &engine = *engine_](const Progress& progress) -> Worker::Delivery {
                    const Work carried = engine.evaluator.travelling_work(wanted, progress.part(0, 0.2));
                    Loaded loaded =
                        load(engine, {.path = wanted.whole->path, .options = wanted.whole->options, .excerpt = excerpt},
                             progress.part(0.2, 0.95));
                    loaded.whole->surveys = wanted.whole->surveys;
                    loaded.outcome = engine.evaluator.evaluate({.original = loaded.volume}, progress.part(0.95, 1));
                    progress.check();
                    return [this, loaded, carried] {
                        const View before = view_;
                        const bool shows_scan = outcome_.scene.header().quantity.empty();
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
