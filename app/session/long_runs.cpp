#include "app/session/long_runs.hpp"

#include <fmt/format.h>

#include "app/engine/batch.hpp"
#include "app/engine/catalogue.hpp"
#include "app/engine/project_exports.hpp"
#include "app/session/output_check.hpp"
#include "core/io/dicom_seg/dicom_seg_writer.hpp"
#include "core/io/files/file_names.hpp"
#include "core/io/files/output_guard.hpp"
#include "core/io/formats.hpp"
#include "filters/editing/retouch.hpp"
#include "filters/measure/measure.hpp"

namespace voxwright {

namespace {

/// The shown steps, with a model for other scans instead of the strokes. It frees the device for the run.
Recipe recipe_for_other_scans(WorkerContext& worker, const Request& request, const Source& scan,
                              const Progress& progress, Warnings& warnings) {
    OpenProject open = request.open();
    use_each_scans_own_layers(open.project, scan);
    open.project.stack.erase(stack_position(open.project, open.project.shown), open.project.stack.end());
    Recipe recipe = enabled_steps(transferable_recipe(worker.evaluator, open, {.should_stop = progress.should_stop}));
    if (holds_hand_edits(open.project.recipe())) warnings.emplace_back("Hand edits were left out.");
    worker.forget(scan.options);
    return recipe;
}

Recipe measuring_recipe(WorkerContext& worker, Request request, const Source& scan, LongRuns::Rows rows,
                        const Progress& progress, Warnings& warnings) {
    const bool of_phases = rows == LongRuns::Rows::phases;
    if (const auto entry = structure_entry(request.project); entry && of_phases) request.project.shown = *entry + 1;
    const Recipe recipe = recipe_for_other_scans(worker, request, scan, progress, warnings);
    return of_phases ? measuring_phases(recipe) : ending_in(recipe, Invocation(measure_step));
}

Notice notice_of(const std::string& sentence, const Warnings& warnings) {
    constexpr std::size_t most_told = 4;
    const Warnings told(warnings.begin(), warnings.begin() + std::min<std::ptrdiff_t>(std::ssize(warnings), most_told));
    const std::string rest =
        warnings.size() > most_told ? fmt::format(" And {} more.", warnings.size() - most_told) : "";
    return {warnings.empty() ? Notice::Level::information : Notice::Level::warning,
            fmt::format("{} {}{}", sentence, paragraph_of(told), rest)};
}

void add_warnings_about(const Path& scan, const Warnings& own, Warnings& all) {
    for (const Warning& warning : own) {
        // The user has made that choice in the window.
        if (warning.kind != Warning::Kind::choice) all.emplace_back(name_of_source(scan) + ": " + warning.sentence());
    }
}

}  // namespace

void LongRuns::add(std::string title, std::function<Notice(WorkerContext&, const Request&, const Progress&)> run) {
    std::shared_ptr<void> token = token_.lock();
    if (!token) token_ = token = std::make_shared<bool>();
    const auto task = [this, token, run = std::move(run), wanted = updater_.request(),
                       &worker = backend_.worker()](const Progress& progress) -> Scheduler::Delivery {
        return [this, notice = run(worker, wanted, progress)] { notices_.show(notice); };
    };
    scheduler_.add({std::move(title), task});
}

void LongRuns::run_on_whole_scan(const Path& path) {
    if (!scan_.whole()) return;
    const OutputCheck check = output_check(scan_.source(), updater_.request().project);
    add("Running on the whole scan",
        [path, check](WorkerContext& worker, const Request& wanted, const Progress& progress) {
            check({path});
            Warnings warnings;
            Recipe recipe =
                recipe_for_other_scans(worker, wanted, {wanted.whole->path, wanted.whole->options}, progress, warnings);
            if (lower_case(path.extension().string()) == ".csv") recipe = ending_in(recipe, Invocation(measure_step));
            const Progress checks{.should_stop = progress.should_stop};
            Source scan = wanted.source;
            scan.subvolume.reset();
            const Source frame = scan.at_time(wanted.project.time);
            Input input = Input::of_volume(frame.path, frame.options, checks);
            const Inputs of_project = ProjectInputs().of(wanted.project, input.sources.original, scan);
            input.sources.volumes = of_project.volumes;
            input.sources.failures = of_project.failures;
            const RunReport report = run_to_file(*worker.connection.device, {input, recipe, checks},
                                                 {.path = path, .guard = check}, {{.progress = progress}});
            std::ranges::move(report.warnings(), std::back_inserter(warnings));
            if (is_dicom_seg_name(path)) warnings.insert(warnings.begin(), dicom_seg_notice);
            return notice_of(fmt::format("The result for the whole scan is in '{}'.", path.string()), warnings);
        });
}

void LongRuns::measure_scans(const std::vector<Path>& scans, const Path& table, const std::string& unit, Rows rows) {
    if (!scan_.is_open()) return;
    const bool has_summaries = rows == Rows::particles;
    // With the same series, channel and time point as the open scan.
    const Project project = updater_.request().project;
    std::map<std::string, std::string> own_parts;
    for (const ProjectLayer& layer : project.layers_taken_by(project.recipe())) {
        if (!layer.channel || layer.motion != no_motion)
            return notices_.report_error(
                fmt::format("The steps take the layer '{}', which other scans do not have.", layer.name));
        own_parts[layer.name] = fmt::format("@channel={}", *layer.channel);
    }
    const Source source = scan_.source().at_time(project.time);
    OpenOptions options = source.options;
    options.slices.reset();
    const OutputCheck check = output_check(scan_.source(), updater_.request().project);

    add("Measuring scans", [=](WorkerContext& worker, const Request& wanted, const Progress& progress) {
        OutputGuard guard;
        for (const Path& scan : scans) guard.protect(files_of_volume(scan, options));
        for (const Path& output : {table, summaries_beside(table)}) {
            check_text_name(output, TextFormat::csv);
            check({output});
            guard.check(output);
        }
        Warnings failures;
        Warnings warnings;
        const Batch batch{.recipe = measuring_recipe(worker, wanted, source, rows, progress, warnings),
                          .options = options,
                          .volumes = wanted.project.embedded_volumes(),
                          .own_parts = own_parts};

        TableFiles tables(table, has_summaries ? summaries_beside(table) : Path(), unit, true);
        for (std::size_t i = 0; i < scans.size(); ++i) {
            const Spread spread{.scratch_folder = scratch_folder_beside(table),
                                .progress = progress.share(i, scans.size())};
            const ScanOutcome outcome = process_scan(*worker.connection.device, batch, tables, scans[i], {}, {spread});
            if (!outcome.failure.empty()) {
                failures.emplace_back(outcome.failure);
                continue;
            }
            add_warnings_about(scans[i], outcome.warnings, warnings);
            tables.append(outcome.lines);
        }
        if (failures.size() == scans.size()) return notice_of("No scan could be measured.", failures);
        tables.finish();
        const std::size_t measured = scans.size() - failures.size();
        failures.insert(failures.end(), warnings.begin(), warnings.end());
        const std::string summaries =
            has_summaries ? fmt::format(", and their summaries in '{}'", name_of_source(summaries_beside(table))) : "";
        return notice_of(
            fmt::format("{} of {} scans are in '{}'{}.", measured, scans.size(), table.string(), summaries), failures);
    });
}

}  // namespace voxwright
