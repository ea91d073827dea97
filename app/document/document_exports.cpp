// What the document writes, all on the worker.

#include <fmt/format.h>
#include "app/document/document.hpp"
#include "classify/model_file.hpp"
#include "classify/prediction.hpp"
#include "classify/steps.hpp"
#include "core/error.hpp"
#include "core/io/formats.hpp"
#include "core/io/mesh_file.hpp"
#include "core/pipeline/recipe_file.hpp"
#include "core/pipeline/transfer.hpp"
#include "filters/measure/surface.hpp"
#include "filters/measure/table_file.hpp"
#include "render/gl/context.hpp"

namespace voxwright {

namespace {

Classifier shown_classifier(Evaluator& evaluator, const Request& request, const Progress& progress) {
    const auto classifier = evaluator.classifier(request, progress);
    if (!classifier) throw Error("No classifier leads to what is shown; paint two classes or more.");
    return *classifier;
}

/// A scene is saved even if the device is lost or the memory is spent. The strokes give its model again.
std::optional<Classifier> classifier_if_possible(Evaluator& evaluator, const Request& request,
                                                 const Progress& progress) {
    try {
        return evaluator.classifier(request, progress);
    } catch (const Cancelled&) {
        throw;
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

}  // namespace

void Document::export_file(const Path& path, std::string subject,
                           std::function<void(Engine&, const Request&, const Progress&)> write) {
    if (!is_open()) return;
    const auto save = [this, path, subject = std::move(subject), write = std::move(write), wanted = request(),
                       &engine = *engine_](const Progress& progress) -> Worker::Delivery {
        write(engine, wanted, progress);
        return [this, text = fmt::format("{} in '{}'.", subject, path.string())] { notice_ = {.text = text}; };
    };
    engine_->worker.add_task({"Writing " + name_of_source(path), save, true});
    notify();
}

void Document::export_result(const Path& path) {
    export_file(path, "The result is", [path](Engine& engine, const Request& wanted, const Progress& progress) {
        const DeviceVolume volume = engine.evaluator.result(wanted, progress.part(0, 0.3));
        save_volume(*engine.connection.device, volume, *create_volume(path, volume.header), progress.part(0.3, 1));
    });
}

void Document::export_strokes(const Path& path) {
    export_file(path, "The strokes are", [this, path](Engine& engine, const Request& wanted, const Progress&) {
        const Grid& grid = wanted.original->header.grid;
        write_volume(path, as_label_volume(flatten(wanted.work.strokes, grid.size), grid, wanted.work.classes));
        engine.worker.post([this, path, strokes = wanted.work.strokes] {
            saved_strokes_ = strokes;
            strokes_path_ = path;
        });
    });
}

void Document::export_surfaces(const Path& path) {
    export_file(path, "The surfaces are", [path](Engine& engine, const Request& wanted, const Progress& progress) {
        check_mesh_name(path);
        const DeviceVolume labels = engine.evaluator.result(wanted, progress.part(0, 0.2));
        if (labels.header.kind == Kind::intensity)
            throw Error("The selected step gives no labels to make surfaces of.");
        write_meshes(path, surfaces_of(download(*engine.connection.device, labels), progress.part(0.2, 1)));
    });
}

void Document::export_model(const Path& path) {
    export_file(path, "The model is", [path](Engine& engine, const Request& wanted, const Progress& progress) {
        write_text(path, model_to_text(engine.evaluator.travelling_model(wanted, progress)));
    });
}

void Document::export_probabilities(const Path& path) {
    export_file(path, "The probabilities are", [path](Engine& engine, const Request& wanted, const Progress& progress) {
        const auto [learned, scan] = shown_classifier(engine.evaluator, wanted, progress.part(0, 0.3));
        const Device::Watch watch(*engine.connection.device, progress.part(0.3, 1));
        write_probabilities(learned->model, {*engine.connection.device, scan}, path);
    });
}

void Document::save_scene(const Path& path) {
    if (!is_open()) return;
    export_file(path, "The scene is",
                [this, path, scene = saved_scene()](Engine& engine, Request wanted, const Progress& progress) mutable {
                    const Work work = scene.work;
                    const auto learner = std::ranges::find_if(work.stack, [](const StackEntry& entry) {
                        return entry.enabled && learns_from_strokes(entry.invocation);
                    });
                    wanted.work.shown = learner != work.stack.end() ? learner - work.stack.begin() + 1 : 0;
                    if (const auto classifier = classifier_if_possible(engine.evaluator, wanted, progress))
                        scene.work.keep_model(classifier->learned->model);
                    write_text(path, scene_to_text(scene, path));
                    engine.worker.post([this, path, work, original = wanted.original] {
                        if (original != original_) return;
                        scene_path_ = path;
                        saved_work_ = work;
                    });
                });
}

void Document::save_recipe(const Path& path) {
    export_file(path, "The recipe is", [path](Engine& engine, const Request& wanted, const Progress& progress) {
        write_text(path, recipe_to_text(engine.evaluator.recipe(wanted, progress)));
    });
}

void Document::export_table(const Path& path, const TableUnit& unit) {
    const auto particles = outcome_.particles;
    if (!particles) return;
    export_file(path, fmt::format("{} of {} particles are", particles->summary.count, particles->is_shown.size()),
                [=](Engine&, const Request&, const Progress&) {
                    AtomicFile file(path);
                    write_table_heading(file, unit, false);
                    write_table_rows(file, *particles->table, unit, std::nullopt, particles->is_shown);
                    file.commit();
                });
}

void Document::export_preset(const Path& path) {
    export_file(path, "The preset is",
                [path, look = view_.look](Engine&, const Request&, const Progress&) { write_preset(path, look); });
}

void Document::export_film(const Path& path, const Film& film) {
    const auto draw = [path, film, view = view_, particles = particle_style_, make_context = make_context_](
                          Engine& engine, Request wanted, const Progress& progress) {
        // The worker draws in a context of its own, so the window stays free. That context shares nothing with OpenCL.
        const std::shared_ptr<void> context = make_context ? make_context() : std::make_shared<gl::HeadlessContext>();
        Evaluator evaluator(*engine.connection.device, staging_through_host());
        Figure figure(*engine.connection.device);
        wanted.particles = particles;
        write_film(path, film, figure, view, wanted.work.recipe(),
                   evaluated_scenes(evaluator, wanted, film.figure.slice, progress), progress);
    };
    export_file(path, film.is_movie() ? "The movie is" : "The picture is", draw);
}

}  // namespace voxwright
