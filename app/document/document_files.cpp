// What the document reads and writes, all on the worker.

#include <fmt/format.h>
#include "app/document/catalogue.hpp"
#include "app/document/document.hpp"
#include "core/io/formats.hpp"
#include "core/pipeline/transfer.hpp"
#include "filters/measure/table_file.hpp"

namespace voxwright {

void Document::open(const Path& path) {
    if (!engine_) {
        fail_to_connect(connection_failure_);
        return;
    }
    const auto load = [this, path, &engine = *engine_](const Progress& progress) -> Worker::Delivery {
        const auto reader = open_volume(path, progress.part(0, 0.2));
        engine.connection.staging.check_fits(reader->header().grid.size);
        engine.evaluator.forget();
        const auto volume = std::make_shared<const DeviceVolume>(
            load_volume(*engine.connection.device, *reader, progress.part(0.2, 0.95)));
        const Outcome outcome = engine.evaluator.evaluate({.original = volume}, progress.part(0.95, 1));
        progress.check();
        return [this, path, volume, outcome] { adopt(path, volume, outcome); };
    };
    engine_->worker.add_task({"Opening " + name_of_source(path), load});
    set_notice(std::nullopt);
}

void Document::adopt(const Path& path, std::shared_ptr<const DeviceVolume> original, Outcome outcome) {
    path_ = path;
    original_ = std::move(original);
    history_ = {};
    brush_.reset();
    saved_strokes_.clear();
    if (particle_style_) particle_style_->filter = {};
    outcome_ = std::move(outcome);
    early_slices_ = {};
    strokes_path_ = beside(path, "_strokes.nrrd");
    view_ = View::of(header().grid, automatic_look(outcome_.scene));
    other_looks_.clear();
    if (!header().warnings.empty()) {
        notice_ = {Notice::Level::warning, fmt::format("{}", fmt::join(header().warnings, " "))};
    }
}

void Document::export_result(const Path& path) {
    if (!is_open()) return;
    const auto save = [this, path, wanted = request(),
                       &engine = *engine_](const Progress& progress) -> Worker::Delivery {
        const DeviceVolume volume = engine.evaluator.result(wanted, progress.part(0, 0.3));
        save_volume(*engine.connection.device, volume, *create_volume(path, volume.header), progress.part(0.3, 1));
        return [this, path] { notice_ = {.text = fmt::format("The result is in '{}'.", path.string())}; };
    };
    engine_->worker.add_task({"Exporting " + name_of_source(path), save, true});
    notify();
}

void Document::export_strokes(const Path& path) {
    if (!is_open()) return;
    const auto save = [this, path, strokes = work().strokes,
                       grid = header().grid](const Progress&) -> Worker::Delivery {
        write_volume(path, as_label_volume(flatten(strokes, grid.size), grid));
        return [this, path, strokes] {
            saved_strokes_ = strokes;
            strokes_path_ = path;
            notice_ = {.text = fmt::format("The strokes are in '{}'.", path.string())};
        };
    };
    engine_->worker.add_task({"Exporting " + name_of_source(path), save, true});
    notify();
}

void Document::open_recipe(const Path& path) {
    if (!engine_) return;
    const auto read = [this, path](const Progress&) -> Worker::Delivery {
        return [this, entries = read_recipe(all_steps(), path)] {
            edit([&](Work& changed) {
                changed.stack.clear();
                for (const RecipeEntry& entry : entries)
                    changed.stack.push_back({++last_id_, entry.invocation, entry.enabled});
                changed.shown = entries.size();
            });
        };
    };
    engine_->worker.add_task({"Opening " + name_of_source(path), read});
    notify();
}

void Document::save_recipe(const Path& path) {
    if (!is_open()) return;
    const auto save = [this, path, wanted = request(),
                       &engine = *engine_](const Progress& progress) -> Worker::Delivery {
        write_text(path, recipe_to_text(engine.evaluator.recipe(wanted, progress)));
        return [this, path] { notice_ = {.text = fmt::format("The recipe is in '{}'.", path.string())}; };
    };
    engine_->worker.add_task({"Saving " + name_of_source(path), save, true});
    notify();
}

void Document::export_table(const Path& path, const TableUnit& unit) {
    if (!outcome_.particles) return;
    const auto save = [this, path, unit, particles = outcome_.particles](const Progress&) -> Worker::Delivery {
        AtomicFile file(path);
        write_table_heading(file, unit, false);
        write_table_rows(file, *particles->table, unit, std::nullopt, particles->is_shown);
        file.commit();
        return [this, text = fmt::format("{} of {} particles are in '{}'.", particles->summary.count,
                                         particles->is_shown.size(), path.string())] { notice_ = {.text = text}; };
    };
    engine_->worker.add_task({"Exporting " + name_of_source(path), save, true});
    notify();
}

}  // namespace voxwright
