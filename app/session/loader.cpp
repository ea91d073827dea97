#include "app/session/loader.hpp"

#include <cmath>

#include <fmt/format.h>

#include "app/engine/preview/new_layers.hpp"
#include "app/engine/project_exports.hpp"
#include "app/session/session.hpp"
#include "core/io/formats.hpp"
#include "core/io/part_name.hpp"

namespace voxwright {

namespace {

/// Runs on the worker. It shares `statistics` with an earlier subvolume, if there was one.
LoadedScan load_scan(WorkerContext& worker, Source source, const Progress& progress,
                     const std::shared_ptr<WholeScan::KnownStatistics>& statistics = nullptr) {
    Device& device = *worker.connection.device;
    source.path = split_part_name(source.path, source.options);
    const std::shared_ptr<Reader> reader = open_volume(source.path, progress.part(0, 0.2), source.options);
    worker.forget(source.options);
    device.release_idle_memory();
    device.restore_memory_budget();
    // The source of a scene already has a size, and must get the same voxels as when it was saved.
    if (source.size == Index3{} && !source.subvolume && !fits_for_work(device, reader->header()))
        source.subvolume = overview_of(device, reader->header().grid);
    const auto volume = load_source(device, reader, source, progress.part(0.2, 1));
    const std::shared_ptr<WholeScan> whole = WholeScan::of(source, reader->header());
    if (statistics) whole->known_statistics = statistics;
    return {source, reader->choices(), volume, whole};
}

void warn_of_missing_layers(const Outcome& outcome, Warnings& warnings) {
    for (const auto& [name, layer] : outcome.fused) {
        if (!layer.failure.empty())
            warnings.emplace_back(fmt::format("The layer '{}' is missing. {}", name, layer.failure));
    }
}

bool opens_all_channels(const LoadedScan& scan) {
    return !scan.choices.has_layers && !scan.source.options.channel && scan.volume->header.kind == Kind::intensity;
}

}  // namespace

TaskId Loader::add_task(const Path& path, Load load) {
    if (!session_.backend.require_device()) return TaskId::none;
    const auto run = [load = std::move(load), lock = session_.project.lock_edits(),
                      &worker = session_.backend.worker()](const Progress& progress) -> Scheduler::Delivery {
        // The lock must last until the result has been adopted.
        return [lock, delivery = load(worker, progress)] { delivery(); };
    };
    return session_.scheduler.add({"Opening " + name_of_source(path), run});
}

TaskId Loader::open(const Path& path, const OpenOptions& options) {
    session_.notices.clear();
    return add_task(path,
                    [this, path, options](WorkerContext& worker, const Progress& progress) -> Scheduler::Delivery {
                        if (is_scene_file(path)) return load_scene(worker, path, {}, options.allows_outside, progress);
                        const LoadedScan loaded = load_scan(worker, {path, options}, progress.part(0, 0.9));
                        Request request{.original = loaded.volume,
                                        .slices = {View::of(loaded.volume->header.grid, {}).cursor},
                                        .source = loaded.source};
                        request.project.time = request.project.painted_time = loaded.source.time();
                        NewLayers channels(worker.evaluator.volumes(), worker.connection.staging, request.open(),
                                           loaded.source.times);
                        if (opens_all_channels(loaded))
                            channels.add_other_channels(loaded.choices, progress.part(0.9, 0.95));
                        request.project.layers = channels.layers();
                        const Outcome outcome = worker.previews.evaluate(request, progress.part(0.95, 1));
                        progress.check();
                        return [this, loaded, outcome, project = request.project, warnings = channels.warnings()] {
                            adopt(loaded, outcome);
                            adopt_new_project(project);
                            session_.notices.add_warnings(warnings);
                            if (session_.options.requested_outputs() != RequestedOutputs{}) session_.updater.update();
                            announce();
                            if (loaded.choices.has_layers && loaded.choices.channels > 1)
                                import_own_layers(loaded.source);
                        };
                    });
}

void Loader::adopt_new_project(Project project) {
    if (!project.layers.empty()) {
        View view = session_.view.current();
        view.look = look_of_channel(session_.preview.outcome().layers, session_.scan.choices(), 0);
        session_.view.restore(view, session_.view.animation_settings(), project);
    }
    session_.project.reset(std::move(project));
    session_.scene.reset(true);
}

void Loader::import_own_layers(const Source& source) {
    const auto& layer = source.options.channel;
    const std::string name = source.path.string() + (layer ? fmt::format("@layer={}", *layer) : "");
    session_.importer.read_labels(name, [this](const Scheduler::Delivery& add) {
        const bool was_untouched = !session_.scene.has_unsaved_work();
        add();
        if (was_untouched) session_.scene.count_as_saved();
    });
}

void Loader::open_scene_with(const Path& scene, const Path& volume, bool allows_outside) {
    session_.notices.clear();
    add_task(scene, [=, this](WorkerContext& worker, const Progress& progress) {
        return load_scene(worker, scene, volume, allows_outside, progress);
    });
}

Scheduler::Delivery Loader::load_scene(WorkerContext& worker, const Path& path, const Path& volume, bool allows_outside,
                                       const Progress& progress) {
    const std::string text = read_text(path);
    SavedScene scene = scene_from_text(text, path, volume);
    Source wanted = scene.source;
    if (!volume.empty()) wanted.path = volume;
    wanted.options.allows_outside = allows_outside;
    const auto lose = [&](const std::string& sentence, bool is_usable) -> Scheduler::Delivery {
        return [this, lost = LostVolume{path, wanted.path, sentence, is_usable}] {
            session_.notices.report_error(lost.sentence);
            volume_lost(lost);
        };
    };
    LoadedScan loaded;
    try {
        loaded = load_scan(worker, wanted, progress.part(0, 0.6));
        if (const auto warning = scene.accept(loaded.source, !volume.empty())) scene.warnings.emplace_back(*warning);
        scene.source.options.allows_outside = allows_outside;
        std::ranges::move(scene.changed_sources({.should_stop = progress.should_stop}),
                          std::back_inserter(scene.warnings));
    } catch (const OutOfMemory&) {
        throw;
    } catch (const WrongVolume& wrong) {
        return lose(wrong.what(), wrong.has_right_size);
    } catch (const Error& failure) {
        return lose(fmt::format("The scene needs its volume. {}", failure.what()), false);
    }
    const Outcome outcome =
        worker.previews.evaluate(request_for(scene, loaded.source, loaded.volume, loaded.whole), progress.part(0.6, 1));
    warn_of_missing_layers(outcome, scene.warnings);
    progress.check();
    return [this, loaded, outcome, scene, path, text] {
        adopt(loaded, outcome);
        adopt_scene(scene);
        session_.scene.note_opened(path, text, scene.source);
        session_.updater.update();
        announce();
    };
}

void Loader::open_region() {
    const std::shared_ptr<const WholeScan> whole = session_.scan.whole();
    if (!whole) return;
    const View& view = session_.view.current();
    const Clipping& clipping = view.rendering.clipping;
    const std::int64_t most = voxels_to_work_on(*session_.backend.connection()->device);
    if (clipping.low == Clipping().low && clipping.high == Clipping().high)
        return open_subvolume({whole->box_around(view.cursor, most)});
    // The crop box lies on the shown result, which may itself be cropped.
    const Header& shown = session_.preview.outcome().layers.header();
    const Region region = shown.region_of({.size = shown.grid.size}, false);
    const auto in_subvolume = [&](Vector3 shares) {
        for (int axis = 0; axis < 3; ++axis)
            shares[axis] = (std::lerp(region.low[axis], region.high[axis], shares[axis]) + 0.5) /
                           static_cast<double>(session_.scan.header().grid.size[axis]);
        return shares;
    };
    open_subvolume(Subvolume::of(whole->header.grid,
                                 whole->box_within(in_subvolume(clipping.low), in_subvolume(clipping.high)), most));
}

void Loader::open_overview() {
    if (const auto& whole = session_.scan.whole())
        open_subvolume(overview_of(*session_.backend.connection()->device, whole->header.grid));
}

void Loader::open_subvolume(const Subvolume& subvolume) {
    const auto load = [this, subvolume, wanted = session_.updater.request()](
                          WorkerContext& worker, const Progress& progress) -> Scheduler::Delivery {
        const Project carried = transferable_project(worker.evaluator, wanted.open(), progress.part(0, 0.2));
        const LoadedScan loaded =
            load_scan(worker, {.path = wanted.source.path, .options = wanted.source.options, .subvolume = subvolume},
                      progress.part(0.2, 0.95), wanted.whole->known_statistics);
        const Outcome outcome = worker.previews.evaluate({.original = loaded.volume}, progress.part(0.95, 1));
        progress.check();
        return [this, loaded, outcome, carried] {
            const View before = session_.view.current();
            const bool shows_scan = session_.preview.outcome().layers.header().quantity.empty();
            Project project = carried;
            // The new part opens without its steps, and so with the file's voxel size.
            carry_over(project.measurements, session_.preview.grid(), session_.scan.header().grid);
            adopt(loaded, outcome);
            session_.view.carry_over(before, shows_scan);
            session_.project.reset(project);
            session_.updater.update();
            announce();
        };
    };
    add_task(session_.scan.path(), load);
}

void Loader::adopt(const LoadedScan& scan, const Outcome& outcome) {
    session_.scheduler.drop_preview();
    session_.scan.reset(scan);
    session_.project.reset({});
    session_.preview.reset(outcome);
    session_.options.reset();
    session_.view.reset(scan.volume->header.grid);
    session_.paint.reset();
    session_.edits.reset();
    session_.measuring.reset();
    session_.exporter.reset();
    session_.scene.reset(false);
    // Warnings about other series or channels name a command-line flag, and the window has controls for those.
    Warnings warnings = scan.volume->header.warnings;
    std::erase_if(warnings, [](const Warning& warning) { return warning.kind == Warning::Kind::choice; });
    if (!warnings.empty()) session_.notices.warn(paragraph_of(warnings));
}

void Loader::adopt_scene(const SavedScene& scene) {
    Project project = scene.project;
    session_.view.restore(scene.view, scene.animation.value_or(AnimationSettings{}), project);
    session_.project.reset(std::move(project));
    session_.options.reset(scene.class_style, scene.particles, scene.shows_particles);
    if (scene.arrangement) session_.view.set_arrangement(*scene.arrangement);
    session_.notices.add_warnings(scene.warnings);
}

void Loader::announce() {
    session_.options.changed();
    session_.project.changed();
    session_.preview.outcome_changed();
    session_.preview.diagnostics_changed();
    session_.view.changed();
    session_.scan.changed();
}

}  // namespace voxwright
