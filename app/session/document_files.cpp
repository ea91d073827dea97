// What the document reads, all on the worker.

#include <fmt/format.h>

#include "app/engine/catalogue.hpp"
#include "app/session/document.hpp"
#include "classify/model/model_file.hpp"
#include "classify/steps.hpp"
#include "core/io/formats.hpp"

namespace voxwright {

Document::Loaded Document::load(Engine& engine, Source source, const Progress& progress) {
    Device& device = *engine.connection.device;
    const std::shared_ptr<Reader> reader = open_volume(source.path, progress.part(0, 0.2), source.options);
    engine.evaluator.forget();
    device.release_idle_memory();
    device.restore_memory_budget();
    // A scene has its size, and must get the same voxels as before.
    if (source.size == Index3{} && !source.subvolume && !fits_for_work(device, reader->header()))
        source.subvolume = overview_of(device, reader->header().grid);
    const auto volume = load_source(device, reader, source, progress.part(0.2, 1));
    return {source, reader->choices(), volume, WholeScan::of(source, reader->header())};
}

void Document::open(const Path& path, const OpenOptions& options) {
    if (!engine_) return fail_to_connect(connection_failure_);
    notice_.reset();
    import_file(
        path,
        [this, path, options, hold = hold_edits(), &engine = *engine_](const Progress& progress) -> Worker::Delivery {
            if (is_scene_file(path)) return load_scene(engine, path, {}, options.allows_outside, progress);
            Loaded loaded = load(engine, {path, options}, progress.part(0, 0.95));
            loaded.outcome = engine.evaluator.evaluate(
                {.original = loaded.volume, .slices = {View::of(loaded.volume->header.grid, {}).cursor}},
                progress.part(0.95, 1));
            progress.check();
            return [this, loaded] {
                adopt(loaded);
                if (requested_outputs_ != RequestedOutputs{}) recompute();
            };
        });
}

void Document::open_scene_with(const Path& scene, const Path& volume, bool allows_outside) {
    notice_.reset();
    import_file(scene, [=, this, hold = hold_edits(), engine = engine_.get()](const Progress& progress) {
        return load_scene(*engine, scene, volume, allows_outside, progress);
    });
}

Worker::Delivery Document::load_scene(Engine& engine, const Path& path, const Path& volume, bool allows_outside,
                                      const Progress& progress) {
    const std::string text = read_text(path);
    SavedScene scene = scene_from_text(text, path, volume);
    Source wanted = scene.source;
    if (!volume.empty()) wanted.path = volume;
    wanted.options.allows_outside = allows_outside;
    const auto lose = [&](const std::string& sentence, bool is_usable) -> Worker::Delivery {
        return [this, lost = LostVolume{path, wanted.path, sentence, is_usable}] {
            notice_ = {Notice::Level::error, lost.sentence};
            lost_volume_ = lost;
        };
    };
    Loaded loaded;
    try {
        loaded = load(engine, wanted, progress.part(0, 0.6));
        if (const auto warning = scene.accept(loaded.source, !volume.empty())) scene.warnings.push_back(*warning);
    } catch (const OutOfMemory&) {
        throw;
    } catch (const WrongVolume& wrong) {
        return lose(wrong.what(), wrong.has_right_size);
    } catch (const Error& failure) {
        return lose(fmt::format("The scene needs its volume. {}", failure.what()), false);
    }
    loaded.outcome = engine.evaluator.evaluate(scene.request(loaded.volume, loaded.whole), progress.part(0.6, 1));
    progress.check();
    return [this, loaded, scene, path, text] {
        adopt(loaded);
        known_scenes_.note(path, text);
        warn(scene.warnings);
        adopt_scene(scene, path);
    };
}

void Document::adopt_scene(const SavedScene& scene, const Path& path) {
    Project work = scene.work;
    if (scene.view.look.transfer != automatic_look_.transfer)
        work.transfers[quantity_of(outcome_.layers)] = scene.view.look.transfer;
    history_ = History(work);
    last_id_ = std::max(last_id_, static_cast<StepId>(work.stack.size()));
    view_ = scene.view;
    class_style_ = scene.class_style;
    animation_settings_ = scene.animation.value_or(AnimationSettings{});
    if (scene.particles) particle_style_ = scene.particles;
    const bool is_rescued = path.parent_path() == recovery_folder_ && !recovery_folder_.empty();
    if (is_rescued) rescued_ = path;
    if (!is_rescued) scene_path_ = path;
    if (!is_rescued && source_.path == scene.source.path && source_.checksum == scene.source.checksum)
        saved_ = substance();
    recompute();
}

void Document::warn(const std::vector<std::string>& sentences) {
    if (sentences.empty()) return;
    const bool adds = notice_ && notice_->level == Notice::Level::warning;
    notice_ = {Notice::Level::warning, fmt::format("{}{}", adds ? notice_->text + ' ' : "", fmt::join(sentences, " "))};
}

Substance Document::substance() const {
    Substance own{work(), view_.rendering, view_.annotations, class_style_, animation_settings_};
    own.work.shown = 0;
    return own;
}

bool Document::has_unsaved_work() const {
    const Substance own = substance();
    if (!scene_path_.empty()) return own != saved_;
    // Until there is a scene, merely looking at a volume in another way is no work.
    return is_open() &&
           (own.work != saved_.work || own.rendering.clipping != Clipping{} || !own.annotations.rulers.empty());
}

std::shared_ptr<void> Document::hold_edits() {
    const auto hold = std::make_shared<bool>();
    loading_ = hold;
    return hold;
}

void Document::adopt(Loaded loaded) {
    source_ = std::move(loaded.source);
    choices_ = std::move(loaded.choices);
    original_ = std::move(loaded.volume);
    whole_ = std::move(loaded.whole);
    scene_path_.clear();
    saved_ = {};
    loading_.reset();
    // One of the last volume may still wait.
    engine_->worker.set_preview({"", [](const Progress&) { return Worker::Delivery(); }});
    history_ = {};
    brush_.reset();
    saved_strokes_.clear();
    if (particle_style_) particle_style_->filter = {};
    outcome_ = std::move(loaded.outcome);
    early_slices_ = {};
    strokes_path_ = beside(path(), "_strokes.nrrd");
    automatic_look_ = automatic_look(outcome_.layers);
    view_ = View::of(header().grid, automatic_look_);
    view_.annotations.has_marker = true;
    class_style_ = {};
    diagnostics_ = {};
    other_looks_.clear();
    // Those that tell of a choice name a flag, and the window has controls for them.
    std::vector<std::string> warnings = header().warnings;
    std::erase_if(warnings,
                  [](const std::string& warning) { return warning.find(Choices::wording) != std::string::npos; });
    if (!warnings.empty()) notice_ = {Notice::Level::warning, fmt::format("{}", fmt::join(warnings, " "))};
}

void Document::import_file(const Path& path, std::function<Worker::Delivery(const Progress&)> read) {
    if (!engine_) return;
    engine_->worker.add_task({"Opening " + name_of_source(path), std::move(read)});
    notify();
}

void Document::open_recipe(const Path& path) {
    import_file(path, [this, path, source = source_](const Progress&) -> Worker::Delivery {
        return [this, recipe = recipe_named(path, source.path, source.options)] {
            const std::vector<RecipeEntry>& entries = recipe.entries;
            warn(recipe.warnings);
            edit([&](Project& changed) {
                changed.stack.clear();
                for (const RecipeEntry& entry : entries) {
                    changed.stack.push_back({++last_id_, entry.invocation, entry.enabled});
                    changed.adopt_classes_of(entry.invocation);
                }
                changed.shown = entries.size();
            });
        };
    });
}

void Document::open_model(const Path& path) {
    import_file(path, [this, path](const Progress&) -> Worker::Delivery {
        const TextFile file{path, read_text(path)};
        static_cast<void>(model_from_text(file.text, file.name));
        return [this, file] {
            edit([&](Project& changed) {
                show_classifier(changed);
                Invocation& classifier =
                    std::ranges::find_if(changed.stack, learns_from_strokes, &StackEntry::invocation)->invocation;
                classifier.set("model", file);
                changed.adopt_classes_of(classifier);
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
