#include "filters/measure/measure.hpp"

#include <iostream>

#include "app/cli/job.hpp"
#include "app/cli/summaries.hpp"
#include "core/io/files/file_names.hpp"
#include "core/text.hpp"

namespace voxwright::cli {

namespace {

bool is_kept_by(const Recipe& recipe, const std::string& name) {
    return name == original_name ||
           std::ranges::any_of(recipe, [&](const Invocation& step) { return text_of(step.value("as")) == name; });
}

/// The task that measures the intensities which the options name: the scan's own, a kept result, or a file.
Task measuring_task(const Options& options, Job& job, const Header& input, const Header& labels, ParticleTable& table) {
    if (options.intensity.empty() || is_kept_by(options.recipe, options.intensity)) {
        Task task = job.measuring(options.recipe, table);
        task.wanted.scan_name = options.intensity;
        return task;
    }
    const Input file(options, options.intensity,
                     OpenOptions{.regrids = options.open.regrids, .allows_outside = options.open.allows_outside});
    std::vector<std::string> warnings;
    pass_on_warnings(file.path, file.header, warnings);
    warn(options, warnings);
    // One on the scan's grid follows the steps as the scan does, and any other must lie on the result's.
    const bool follows = file.header.grid.size == input.grid.size;
    check_same_grid(file.header.grid, follows ? input.grid : labels.grid,
                    fmt::format("The intensities in '{}'", file.path));
    Task task = job.measuring(options.recipe, table, follows ? nullptr : file.reader);
    if (follows) task.scan = file.reader;
    return task;
}

}  // namespace

void measure_command(const Options& options) {
    check_text_name(options.output, TextFormat::csv);
    const Recipe& recipe = options.recipe;
    const Input input = Input(options, options.input).settled(options, recipe, ResultUse::particles);
    const Header labels = plan_recipe(recipe, input.header);
    naming_file(options.input, [&] { check_measurable(labels); });

    Tables tables = open_tables(options, options.output, false);
    tables.check(labels.grid.physical);

    Job job(options);

    ParticleTable table;
    job.process(input, measuring_task(options, job, input.header, labels, table));
    options.ranks().meet();
    if (options.ranks().own() != 0) return;
    const Summary summary = tables.add(options.input, table, {{}, labels.grid.spacing, job.decisions().thresholds()});
    const TableUnit unit = tables.unit_for(table.physical);
    std::cout << summary_text(summary, unit) << job.decisions().text() << std::flush;
    job.report()["summary"] = summary_json(summary, unit);
    tables.finish();
    job.finish();
}

}  // namespace voxwright::cli
