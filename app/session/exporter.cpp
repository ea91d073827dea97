#include "app/session/exporter.hpp"

#include <fmt/format.h>

#include "app/engine/layer_volumes.hpp"
#include "app/engine/project_exports.hpp"
#include "app/session/segment_table.hpp"
#include "app/session/session.hpp"
#include "classify/steps.hpp"
#include "core/error.hpp"
#include "core/io/dicom_seg/dicom_seg_writer.hpp"
#include "core/io/files/file_names.hpp"
#include "core/io/formats.hpp"
#include "core/io/nrrd/segments.hpp"
#include "core/io/picture/movie.hpp"
#include "core/io/transform_file.hpp"
#include "core/pipeline/recipe_file.hpp"
#include "render/gl/context.hpp"

namespace voxwright {

OutputCheck Exporter::check_for_outputs() const {
    return output_check(session_.scan.source(), session_.project.current());
}

bool Exporter::refuses_reduced_table() {
    const auto& whole = session_.scan.whole();
    if (!whole || !whole->subvolume.is_reduced()) return false;
    session_.notices.report_error(
        "These numbers are of a reduced overview, and not those of the scan. Run on whole scan writes its table, or "
        "open a region at full resolution.");
    return true;
}

void Exporter::export_file(const Path& path, std::string subject, Writer write, std::string remark) {
    if (!session_.scan.is_open()) return;
    if (session_.options.draft()) remark += " The filling between slices is only previewed, so it is left out.";
    if (const auto& whole = session_.scan.whole()) {
        remark += whole->subvolume.is_reduced() ? " It is of the reduced overview, and not of the scan itself."
                                                : " It is of just the part of the scan that is open.";
    }
    const auto save = [this, path, subject = std::move(subject), remark = std::move(remark), write = std::move(write),
                       check = check_for_outputs(), wanted = session_.updater.request(),
                       &worker = session_.backend.worker()](const Progress& progress) -> Scheduler::Delivery {
        check({path});
        write(worker, wanted, progress);
        return [this, text = fmt::format("{} in '{}'.{}", subject, path.string(), remark)] {
            session_.notices.inform(text);
        };
    };
    session_.scheduler.add({"Writing " + name_of_source(path), save, true});
}

void Exporter::export_result(const Path& path) {
    export_file(
        path, "The result is",
        [path, check = check_for_outputs()](WorkerContext& worker, const Request& wanted, const Progress& progress) {
            export_shown(worker.evaluator, wanted.open(), {.path = path, .guard = check}, progress);
        },
        is_dicom_seg_name(path) ? fmt::format(" {}", dicom_seg_notice) : "");
}

void Exporter::export_strokes(const Path& path) {
    export_file(path, "The strokes are", [this, path](WorkerContext&, const Request& wanted, const Progress&) {
        const Grid& grid = wanted.original->header.grid;
        write_volume(path, as_label_volume(flatten(wanted.project.strokes, grid.size), grid, wanted.project.classes));
        session_.scheduler.post([this, path, original = wanted.original, strokes = wanted.project.strokes] {
            if (original != session_.scan.volume()) return;
            exported_strokes_ = strokes;
            strokes_path_ = path;
        });
    });
}

Path Exporter::strokes_path() const {
    return strokes_path_.empty() ? beside(session_.scan.path(), "_strokes.nrrd") : strokes_path_;
}

bool Exporter::has_unsaved_strokes() const {
    const Strokes& strokes = session_.project.current().strokes;
    return !strokes.empty() && strokes != exported_strokes_;
}

void Exporter::reset() {
    exported_strokes_.clear();
    strokes_path_.clear();
}

void Exporter::export_surfaces(const Path& path) {
    export_file(
        path, "The surfaces are",
        [path, check = check_for_outputs()](WorkerContext& worker, const Request& wanted, const Progress& progress) {
            export_shown_surfaces(worker.evaluator, wanted.open(), {.path = path, .guard = check}, progress);
        });
}

void Exporter::export_model(const Path& path) {
    export_file(
        path, "The model is",
        [path](WorkerContext& worker, const Request& wanted, const Progress& progress) {
            export_transferable_model(worker.evaluator, wanted.open(), path, progress);
        },
        " It was trained anew without position, so its labels differ from these. File ▸ Import ▸ Model takes it.");
}

void Exporter::export_probabilities(const Path& path) {
    export_file(path, "The probabilities are",
                [path](WorkerContext& worker, const Request& wanted, const Progress& progress) {
                    export_class_probabilities(worker.evaluator, wanted.open(), path, progress);
                });
}

void Exporter::export_recipe(const Path& path) {
    const Project& project = session_.project.current();
    std::string remark =
        " It is for other scans, so it holds no hand edits, and any model was trained anew without position.";
    for (const ProjectLayer& layer : project.layers_taken_by(enabled_steps(project.entries()))) {
        remark += fmt::format(" Each scan needs its own layer '{}'{}.", layer.name,
                              layer.motion == no_motion ? "" : ", aligned beforehand");
    }
    export_file(
        path, "The recipe is",
        [path, scan = session_.scan.source()](WorkerContext& worker, const Request& wanted, const Progress& progress) {
            check_text_name(path, TextFormat::json);
            OpenProject open = wanted.open();
            use_each_scans_own_layers(open.project, scan);
            write_text(path, recipe_to_text(transferable_recipe(worker.evaluator, open, progress), path));
        },
        remark);
}

void Exporter::export_table(const Path& path, const TableUnit& unit) {
    const auto particles = session_.preview.outcome().particles;
    if (!particles || refuses_reduced_table()) return;
    export_file(path,
                fmt::format("{} of {} {} are", std::ranges::count(particles->is_shown, 1), particles->is_shown.size(),
                            particles->summary ? "particles" : "rows"),
                [=](WorkerContext&, const Request&, const Progress&) {
                    check_text_name(path, TextFormat::csv);
                    TableFiles file(path, {}, particles->table->physical ? std::string(unit.name) : "", false);
                    file.add(*particles->table, {}, particles->is_shown);
                    file.finish();
                });
}

void Exporter::export_structure(const Path& path, const std::string& detail, const TableUnit& unit) {
    if (refuses_reduced_table()) return;
    export_file(path, "The table is", [=](WorkerContext& worker, const Request& wanted, const Progress& progress) {
        check_text_name(path, TextFormat::csv);
        const auto [table, notes] = structure_of(worker.evaluator, wanted.open(), progress);
        if (!table || (!detail.empty() && !table->details.contains(detail)))
            throw Error("There is no such table. {}", fmt::join(notes, " "));
        TableFiles file(path, {}, table->physical && unit.name == "um" ? "um" : "", false);
        file.add(detail.empty() ? *table : *table->details.at(detail));
        file.finish();
    });
}

void Exporter::export_classes(const Path& path) {
    const Diagnostics& diagnostics = session_.preview.diagnostics();
    const auto& labels = session_.preview.outcome().layers.labels;
    if (!diagnostics.tables.measured || !labels || refuses_reduced_table()) return;
    const std::string text = segments_csv(segment_rows(diagnostics.tables, labels->header, false));
    export_file(path, "The table is", [=](WorkerContext&, const Request&, const Progress&) {
        check_text_name(path, TextFormat::csv);
        write_text(path, text);
    });
}

void Exporter::export_measurements(const Path& path) {
    if (!session_.scan.is_open()) return;
    export_file(
        path, "The measurements are",
        [path, grid = session_.preview.grid()](WorkerContext& worker, const Request& wanted, const Progress& progress) {
            check_text_name(path, TextFormat::csv);
            OpenProject open = wanted.open();
            open.project.shown = 0;
            const auto readings =
                readings_of(worker.evaluator, open, worker.evaluator.evaluate(open, progress), grid, {});
            write_text(path, measurements_csv(open.project.measurements, readings, grid, open.project.time));
        });
}

void Exporter::export_curves(const Path& path, const Curves& curves) {
    export_file(path, "The plot is", [path, curves](WorkerContext&, const Request&, const Progress&) {
        check_text_name(path, TextFormat::csv);
        write_text(path, curves_csv(curves));
    });
}

void Exporter::export_transform(const Path& path) {
    if (!session_.layers.can_move()) return;
    export_file(
        path, "The transform is",
        [path, motion = session_.view.selected_layer()->motion](WorkerContext&, const Request&, const Progress&) {
            write_itk_transform(path, glm::inverse(motion));
        });
}

void Exporter::export_preset(const Path& path) {
    export_file(path, "The preset is",
                [path, look = session_.view.look()](WorkerContext&, const Request&, const Progress&) {
                    write_preset(path, look);
                });
}

void Exporter::export_animation(const Path& path, const Animation& animation) {
    const auto draw = [path, animation, view = session_.view.current(), particles = session_.options.particle_style(),
                       check = check_for_outputs()](WorkerContext& worker, Request wanted, const Progress& progress) {
        check(animation.files(path));
        // The worker draws in a context of its own, so the window stays free. That context shares nothing with OpenCL.
        const std::shared_ptr<void> context =
            worker.make_context ? worker.make_context() : std::make_shared<gl::HeadlessContext>();
        PreviewBuilder previews(worker.evaluator, staging_through_host());
        Figure figure(*worker.connection.device);
        wanted.particles = particles;
        write_animation(
            path, animation, figure, view, wanted.project.recipe(),
            evaluated_content(previews, wanted, view.oblique ? std::nullopt : animation.figure.slice, progress),
            progress);
    };
    if (animation.is_movie() && !is_mp4_name(path))
        return export_file(frame_path(path, 0), "The first of the frames is", draw);
    export_file(path, animation.is_movie() ? "The movie is" : "The picture is", draw);
}

}  // namespace voxwright
