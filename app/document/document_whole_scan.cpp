// What the document does with a scan of which only an excerpt is open.

#include <cmath>
#include "app/document/document.hpp"
#include "classify/retouch.hpp"
#include "classify/steps.hpp"
#include "core/pipeline/chain.hpp"
#include "filters/measure/measure.hpp"
#include "filters/measure/table_file.hpp"

namespace voxwright {

namespace {

/// The same work with no strokes. Each step that learns from them gets the model that they give, if they give one.
Work without_strokes(Evaluator& evaluator, Request request, const Progress& progress) {
    Work work = request.work;
    for (std::size_t i = 0; i < work.stack.size(); ++i) {
        StackEntry& entry = work.stack[i];
        request.work.shown = i + 1;
        if (entry.enabled && learns_from_strokes(entry.invocation) && evaluator.classifier(request, progress))
            entry.invocation = with_model(entry.invocation, evaluator.travelling_model(request, progress));
    }
    work.strokes.clear();
    work.touch_ups.clear();
    work.keyframes.clear();
    work.kept.reset();
    return work;
}

Task measuring_into(AtomicFile& file) {
    const auto measure = [&file](const Slabs& labels, const Slabs* backdrop) {
        const ParticleTable table =
            measure_particles(labels, labels.header.kind != Kind::intensity ? backdrop : nullptr).table;
        const TableUnit unit = TableUnit::of(table.physical, "");
        write_table_heading(file, unit, false);
        write_table_rows(file, table, unit);
        file.commit();
    };
    return {.use = measure, .wants_backdrop = true, .appetite_of_use = measuring_appetite};
}

}  // namespace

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
    import_file(
        path(), [this, excerpt, wanted = request(), &engine = *engine_](const Progress& progress) -> Worker::Delivery {
            const Work carried = without_strokes(engine.evaluator, wanted, progress.part(0, 0.2));
            Loaded loaded =
                load(engine,
                     {.path = wanted.whole->source.path, .options = wanted.whole->source.options, .excerpt = excerpt},
                     progress.part(0.2, 0.95));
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

void Document::run_on_whole_scan(const Path& path) {
    if (!whole_) return;
    const auto run = [this, path, wanted = request(),
                      &engine = *engine_](const Progress& progress) -> Worker::Delivery {
        const Recipe recipe = engine.evaluator.travelling_recipe(wanted, {.should_stop = progress.should_stop});
        std::optional<AtomicFile> table;
        Task task{.output = path};
        if (lower_case(path.extension().string()) == ".csv") {
            check_measurable(plan_recipe(recipe, wanted.whole->header));
            task = measuring_into(table.emplace(path));
        }
        task.recipe = recipe;
        engine.evaluator.forget();
        wanted.whole->perform(*engine.connection.device, std::move(task), progress);
        return [this, text = fmt::format("The result for the whole scan is in '{}'.{}", path.string(),
                                         wanted.work.is_frozen() ? " Touch-ups were left out." : "")] {
            notice_ = {.text = text};
        };
    };
    // It may take hours, so closing cancels it.
    engine_->worker.add_task({"Running on the whole scan", run});
    notify();
}

}  // namespace voxwright
