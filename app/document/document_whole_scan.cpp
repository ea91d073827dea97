// What the document does with a scan of which only an excerpt is open.

#include <cmath>

#include <fmt/format.h>

#include "app/document/document.hpp"
#include "classify/retouch.hpp"
#include "core/pipeline/chain.hpp"
#include "filters/measure/measure.hpp"
#include "filters/measure/table_file.hpp"

namespace voxwright {

namespace {

Task measuring_into(AtomicFile& file, std::vector<std::string>& warnings) {
    const auto measure = [&](const Slabs& labels, const Slabs* backdrop) {
        const Measurement measured = measure_particles(labels, backdrop);
        const TableUnit unit = TableUnit::of(measured.table.physical, "");
        write_table_heading(file, unit, false);
        write_table_rows(file, measured.table, unit);
        file.commit();
        std::ranges::copy(measured.warnings, std::back_inserter(warnings));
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

void Document::run_on_whole_scan(const Path& path) {
    if (!whole_) return;
    const auto token = std::make_shared<bool>();
    whole_run_ = token;
    const auto run = [this, path, token, wanted = request(),
                      &engine = *engine_](const Progress& progress) -> Worker::Delivery {
        Recipe recipe = engine.evaluator.travelling_work(wanted, {.should_stop = progress.should_stop}).recipe();
        const bool is_touched_up = std::erase_if(recipe, takes_touch_ups) > 0;
        std::vector<std::string> warnings;
        std::optional<AtomicFile> table;
        Task task{.output = path};
        if (lower_case(path.extension().string()) == ".csv") {
            check_measurable(plan_recipe(recipe, wanted.whole->header));
            task = measuring_into(table.emplace(path), warnings);
        }
        task.recipe = recipe;
        task.on_start = [&] { warnings.assign(is_touched_up ? 1 : 0, "Touch-ups were left out."); };
        task.on_report = [&](std::size_t, const StepReport& report) {
            std::ranges::copy(report.warnings, std::back_inserter(warnings));
        };
        engine.evaluator.forget();
        wanted.whole->perform(*engine.connection.device, std::move(task), progress);
        return [this, path, warnings] {
            notice_ = {
                warnings.empty() ? Notice::Level::information : Notice::Level::warning,
                fmt::format("The result for the whole scan is in '{}'. {}", path.string(), fmt::join(warnings, " "))};
        };
    };
    // It may take hours, so closing cancels it.
    engine_->worker.add_task({"Running on the whole scan", run});
    notify();
}

}  // namespace voxwright
