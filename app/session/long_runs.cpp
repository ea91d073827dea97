#include "app/session/long_runs.hpp"

#include <fmt/format.h>

#include "app/engine/catalogue.hpp"
#include "app/session/output_check.hpp"
#include "core/io/files/file_names.hpp"
#include "core/io/files/output_guard.hpp"
#include "core/io/formats.hpp"
#include "core/pipeline/chain.hpp"
#include "filters/measure/measure.hpp"
#include "filters/measure/tables.hpp"
#include "filters/painting/retouch.hpp"

namespace voxwright {

namespace {

using Warnings = std::vector<std::string>;

/// The shown steps, with a model for other scans instead of the strokes.
Recipe travelling_recipe(Evaluator& evaluator, const Request& request, const Progress& progress, Warnings& warnings) {
    Project project = evaluator.travelling_work(request, {.should_stop = progress.should_stop});
    project.stack.erase(stack_position(project, project.shown), project.stack.end());
    Recipe recipe = enabled_steps(without_touch_ups(project.entries()));
    if (holds_touch_ups(project.recipe())) warnings.emplace_back("Touch-ups were left out.");
    evaluator.forget();
    return recipe;
}

Task task_for(const Recipe& recipe, Warnings& warnings) {
    return {.recipe = recipe,
            .on_start = [&warnings, earlier = warnings] { warnings = earlier; },
            .on_report =
                [&](std::size_t, const StepReport& report) {
                    std::ranges::copy(report.warnings, std::back_inserter(warnings));
                }};
}

Task measuring_task(const Recipe& recipe, ParticleTable& table, Warnings& warnings) {
    Task task = task_for(recipe, warnings);
    task.use = [&](const Slabs& labels, const Slabs* scan) {
        Measurement measured = measure_particles(labels, scan);
        table = std::move(measured.table);
        std::ranges::copy(measured.warnings, std::back_inserter(warnings));
    };
    task.wanted.scan = true;
    task.resources_of_use = measuring_resources;
    return task;
}

Notice notice_of(const std::string& sentence, const Warnings& warnings) {
    constexpr std::size_t most_told = 4;
    const auto told = std::span(warnings).first(std::min(warnings.size(), most_told));
    const std::string rest =
        warnings.size() > most_told ? fmt::format(" And {} more.", warnings.size() - most_told) : "";
    return {warnings.empty() ? Notice::Level::information : Notice::Level::warning,
            fmt::format("{} {}{}", sentence, fmt::join(told, " "), rest)};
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
    const OutputCheck check = output_check(scan_.source(), updater_.request().work);
    add("Running on the whole scan",
        [path, check](WorkerContext& worker, const Request& wanted, const Progress& progress) {
            check({path});
            Device& device = *worker.connection.device;
            Warnings warnings;
            const Recipe recipe = travelling_recipe(worker.evaluator, wanted, progress, warnings);
            if (lower_case(path.extension().string()) == ".csv") {
                Tables tables(path, {}, "", false);
                ParticleTable table;
                wanted.whole->perform(device, measuring_task(recipe, table, warnings), ResultUse::particles, progress);
                tables.add("", table);
                tables.finish();
            } else {
                Task task = task_for(recipe, warnings);
                task.output = path;
                wanted.whole->perform(device, std::move(task), ResultUse::anything, progress);
            }
            return notice_of(fmt::format("The result for the whole scan is in '{}'.", path.string()), warnings);
        });
}

void LongRuns::measure_scans(const std::vector<Path>& scans, const Path& table, const std::string& unit) {
    if (!scan_.is_open()) return;
    const OpenOptions options{.regrids = scan_.source().options.regrids,
                              .allows_outside = scan_.source().options.allows_outside};
    const OutputCheck check = output_check(scan_.source(), updater_.request().work);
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
        const Recipe recipe = travelling_recipe(worker.evaluator, wanted, progress, warnings);
        Tables tables(table, summaries_beside(table), unit, true);
        for (std::size_t i = 0; i < scans.size(); ++i) {
            ParticleTable found;
            ScanFacts facts;
            try {
                const Progress checks{.should_stop = progress.should_stop};
                const auto reader =
                    settle_kind(open_volume(scans[i], checks, options), {}, recipe, ResultUse::particles, checks);
                Warnings own = reader->header().warnings;
                Task task = measuring_task(recipe, found, own);
                task.on_report = [&, warn = task.on_report](std::size_t step, const StepReport& report) {
                    warn(step, report);
                    if (step == 0) facts.thresholds.clear();
                    std::ranges::copy(chosen_values(recipe[step].step(), report.findings),
                                      std::back_inserter(facts.thresholds));
                };
                facts.voxel_size = plan_recipe(recipe, reader->header()).grid.spacing;
                task.reader = reader;
                task.header = reader->header();
                perform(*worker.connection.device, task,
                        {.scratch_folder = scratch_folder_beside(table), .progress = progress.share(i, scans.size())});

                tables.check(found.physical);
                for (const std::string& warning : own) warnings.push_back(name_of_source(scans[i]) + ": " + warning);
            } catch (const Error& failure) {
                failures.push_back(sentence_for(failure, scans[i].string()));
                continue;
            }
            tables.add(scans[i], found, facts);
        }
        if (failures.size() == scans.size()) return notice_of("No scan could be measured.", failures);
        tables.finish();
        const std::size_t measured = scans.size() - failures.size();
        failures.insert(failures.end(), warnings.begin(), warnings.end());
        return notice_of(fmt::format("{} of {} scans are in '{}', and their summaries in '{}'.", measured, scans.size(),
                                     table.string(), summaries_beside(table).filename().string()),
                         failures);
    });
}

}  // namespace voxwright
