// What the document reads, all on the worker.

#include <fmt/format.h>
#include "app/document/catalogue.hpp"
#include "app/document/document.hpp"
#include "core/io/formats.hpp"
#include "core/pipeline/transfer.hpp"

namespace voxwright {

void Document::open(const Path& path) {
    if (!engine_) {
        fail_to_connect(connection_failure_);
        return;
    }
    const auto load = [this, path, &engine = *engine_](const Progress& progress) -> Worker::Delivery {
        const auto reader = open_volume(path, progress.part(0, 0.2));

        engine.evaluator.forget();
        const auto volume = std::make_shared<const DeviceVolume>(
            load_volume(*engine.connection.device, *reader, progress.part(0.2, 0.95)));
        const Outcome outcome = engine.evaluator.evaluate(
            {.original = volume, .slices = {View::of(volume->header.grid, {}).cursor}}, progress.part(0.95, 1));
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
    automatic_look_ = automatic_look(outcome_.scene);
    view_ = View::of(header().grid, automatic_look_);
    view_.annotations.has_marker = true;
    class_style_ = {};
    insight_ = {};
    if (interests_ != Interests{}) recompute();
    other_looks_.clear();
    if (!header().warnings.empty()) {
        notice_ = {Notice::Level::warning, fmt::format("{}", fmt::join(header().warnings, " "))};
    }
}

void Document::import_file(const Path& path, std::function<Worker::Delivery(const Progress&)> read) {
    if (!engine_) return;
    engine_->worker.add_task({"Opening " + name_of_source(path), std::move(read)});
    notify();
}

void Document::open_recipe(const Path& path) {
    import_file(path, [this, path](const Progress&) -> Worker::Delivery {
        return [this, entries = read_recipe(all_steps(), path)] {
            edit([&](Work& changed) {
                changed.stack.clear();
                for (const RecipeEntry& entry : entries)
                    changed.stack.push_back({++last_id_, entry.invocation, entry.enabled});
                changed.shown = entries.size();
            });
        };
    });
}

void Document::open_preset(const Path& path) {
    import_file(path, [this, path](const Progress&) -> Worker::Delivery {
        return [this, preset = find_preset(std::filesystem::absolute(path))] { apply_preset(preset); };
    });
}

}  // namespace voxwright
