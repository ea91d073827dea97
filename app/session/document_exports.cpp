// What the document writes, all on the worker.

#include <fmt/format.h>

#include "app/session/document.hpp"
#include "classify/model/model_file.hpp"
#include "classify/prediction/probabilities.hpp"
#include "classify/steps.hpp"
#include "core/error.hpp"
#include "core/io/csv.hpp"
#include "core/io/files/file_names.hpp"
#include "core/io/files/output_guard.hpp"
#include "core/io/formats.hpp"
#include "core/io/mesh/mesh_file.hpp"
#include "core/io/nrrd/segments.hpp"
#include "core/io/picture/movie.hpp"
#include "core/pipeline/recipe_file.hpp"
#include "core/pipeline/volume_loading.hpp"
#include "filters/measure/surface.hpp"
#include "filters/measure/table_file.hpp"
#include "render/gl/context.hpp"

namespace voxwright {

namespace {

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

Document::OutputCheck Document::output_check() const {
    return [source = source_, own = work()](const std::vector<Path>& outputs) {
        const OutputGuard guard(files_of_work(source, own));
        for (const Path& output : outputs) guard.check(output);
    };
}

bool Document::refuses_reduced_table() {
    if (!whole_ || !whole_->subvolume.is_reduced()) return false;
    set_notice({{Notice::Level::error,
                 "These numbers are of a reduced overview, and not those of the scan. Run on whole scan writes its "
                 "table, or open a region at full resolution."}});
    return true;
}

void Document::export_file(const Path& path, std::string subject,
                           std::function<void(Engine&, const Request&, const Progress&)> write, std::string remark) {
    if (!is_open()) return;
    if (whole_) {
        remark += whole_->subvolume.is_reduced() ? " It is of the reduced overview, and not of the scan itself."
                                                 : " It is of just the part of the scan that is open.";
    }
    const auto save = [this, path, subject = std::move(subject), remark = std::move(remark), write = std::move(write),
                       check = output_check(), wanted = request(),
                       &engine = *engine_](const Progress& progress) -> Worker::Delivery {
        check({path});
        write(engine, wanted, progress);
        return
            [this, text = fmt::format("{} in '{}'.{}", subject, path.string(), remark)] { notice_ = {.text = text}; };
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
        engine.worker.post([this, path, original = wanted.original, strokes = wanted.work.strokes] {
            if (original != original_) return;
            saved_strokes_ = strokes;
            strokes_path_ = path;
        });
    });
}

void Document::export_surfaces(const Path& path) {
    export_file(path, "The surfaces are",
                [path, check = output_check()](Engine& engine, const Request& wanted, const Progress& progress) {
                    check_mesh_name(path);
                    const DeviceVolume labels = engine.evaluator.result(wanted, progress.part(0, 0.2));
                    if (labels.header.kind == Kind::intensity)
                        throw Error("The selected step gives no labels to make surfaces of.");
                    const std::vector<Mesh> meshes =
                        surfaces_of(download(*engine.connection.device, labels), progress.part(0.2, 1));
                    std::vector<Path> files(meshes.size());
                    std::ranges::transform(meshes, files.begin(),
                                           [&](const Mesh& mesh) { return mesh_path(path, mesh.name); });
                    check(files);
                    write_meshes(path, meshes);
                });
}

void Document::export_model(const Path& path) {
    export_file(
        path, "The model is",
        [path](Engine& engine, const Request& wanted, const Progress& progress) {
            check_text_name(path, TextFormat::json);
            write_text(path, model_to_text(engine.evaluator.travelling_model(wanted, progress)));
        },
        " It was trained anew without position, so its labels differ from these. File ▸ Import ▸ Model takes it.");
}

void Document::export_probabilities(const Path& path) {
    export_file(path, "The probabilities are", [path](Engine& engine, const Request& wanted, const Progress& progress) {
        const auto [learned, scan] = engine.evaluator.required_classifier(wanted, progress.part(0, 0.3));
        const Device::Watch watch(*engine.connection.device, progress.part(0.3, 1));
        write_probabilities(learned->model, {*engine.connection.device, scan}, path);
    });
}

void Document::save_scene(const Path& path, bool replaces_changes) {
    if (!is_open()) return;
    const auto write = [this, path, replaces_changes, check = output_check(), saved = substance(), original = original_,
                        &worker = engine_->worker](const SavedScene& scene) {
        check({path});
        if (!replaces_changes && known_scenes_.has_changed(path)) {
            return worker.post([this, path] {
                notice_ = {Notice::Level::warning,
                           fmt::format("Nothing was saved, since '{}' has changed on disk.", path.string())};
                changed_scene_ = path;
            });
        }
        const std::string text = scene_to_text(scene, path);
        write_text(path, text);
        known_scenes_.note(path, text);
        worker.post([this, path, saved, original] {
            notice_ = {.text = fmt::format("The scene is in '{}'.", path.string())};
            if (original != original_) return;
            scene_path_ = path;
            saved_ = saved;
        });
    };
    if (has_long_run()) {
        // The worker may be busy for hours. The strokes give the model again.
        saving_ = std::async(std::launch::async, [this, write, scene = saved_scene(), &worker = engine_->worker] {
            try {
                write(scene);
            } catch (const std::exception& failure) {
                worker.post([this, sentence = sentence_for(failure)] { notice_ = {Notice::Level::error, sentence}; });
            }
        });
        return;
    }
    const auto save = [write, scene = saved_scene(), wanted = request(),
                       &engine = *engine_](const Progress& progress) mutable {
        const auto learner = std::ranges::find_if(scene.work.stack, [](const StackEntry& entry) {
            return entry.enabled && learns_from_strokes(entry.invocation);
        });
        wanted.work.shown = learner != scene.work.stack.end() ? learner - scene.work.stack.begin() + 1 : 0;
        if (const auto classifier = classifier_if_possible(engine.evaluator, wanted, progress))
            scene.work.keep_model(classifier->learned->model);
        write(scene);
        return Worker::Delivery();
    };
    engine_->worker.add_task({"Writing " + name_of_source(path), save, true});
    notify();
}

void Document::save_recipe(const Path& path) {
    export_file(
        path, "The recipe is",
        [path](Engine& engine, const Request& wanted, const Progress& progress) {
            check_text_name(path, TextFormat::json);
            write_text(path, recipe_to_text(engine.evaluator.travelling_recipe(wanted, progress), path));
        },
        " It is for other scans, so it holds no touch-ups, and any model was trained anew without position.");
}

void Document::export_table(const Path& path, const TableUnit& unit) {
    const auto particles = outcome_.particles;
    if (!particles || refuses_reduced_table()) return;
    export_file(path, fmt::format("{} of {} particles are", particles->summary.count, particles->is_shown.size()),
                [=](Engine&, const Request&, const Progress&) {
                    check_text_name(path, TextFormat::csv);
                    AtomicFile file(path);
                    write_table_heading(file, unit, false);
                    write_table_rows(file, *particles->table, unit, std::nullopt, particles->is_shown);
                    file.commit();
                });
}

void Document::export_classes(const Path& path) {
    if (!diagnostics_.classes || !outcome_.layers.labels || refuses_reduced_table()) return;
    const bool physical = diagnostics_.classes->physical;
    std::string text = fmt::format("label,class,volume_{},mean,sd\n", physical ? "ml" : "voxel3");
    for (const Particle& row : diagnostics_.classes->rows) {
        text += fmt::format("{},{},{},{},{}\n", row.label,
                            csv_text(name_of_label(outcome_.layers.labels->header, row.label).name),
                            csv_number(row.volume / (physical ? 1000 : 1)), csv_number(row.mean), csv_number(row.sd));
    }
    export_file(path, "The table is", [=](Engine&, const Request&, const Progress&) {
        check_text_name(path, TextFormat::csv);
        write_text(path, text);
    });
}

void Document::export_preset(const Path& path) {
    export_file(path, "The preset is",
                [path, look = view_.look](Engine&, const Request&, const Progress&) { write_preset(path, look); });
}

void Document::export_animation(const Path& path, const Animation& animation) {
    const auto draw = [path, animation, view = view_, particles = particle_style_, make_context = make_context_,
                       check = output_check()](Engine& engine, Request wanted, const Progress& progress) {
        check(animation.files(path));
        // The worker draws in a context of its own, so the window stays free. That context shares nothing with OpenCL.
        const std::shared_ptr<void> context = make_context ? make_context() : std::make_shared<gl::HeadlessContext>();
        Evaluator evaluator(*engine.connection.device, staging_through_host());
        Figure figure(*engine.connection.device);
        wanted.particles = particles;
        write_animation(path, animation, figure, view, wanted.work.recipe(),
                        evaluated_layers(evaluator, wanted, animation.figure.slice, progress), progress);
    };
    if (animation.is_movie() && !is_mp4_name(path))
        return export_file(frame_path(path, 0), "The first of the frames is", draw);
    export_file(path, animation.is_movie() ? "The movie is" : "The picture is", draw);
}

}  // namespace voxwright
