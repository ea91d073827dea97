#include "filters/measure/measure.hpp"

#include <iostream>

#include "app/cli/job.hpp"
#include "app/cli/summaries.hpp"
#include "core/io/file_names.hpp"
#include "core/text.hpp"

namespace voxwright::cli {

void measure_command(const Options& options) {
    check_text_name(options.output, TextFormat::csv);
    const Recipe& recipe = options.recipe;
    const Input input(options, options.input);
    const Header labels = plan_recipe(recipe, input.header);
    naming_file(options.input, [&] { check_measurable(labels); });
    std::optional<Input> intensity;
    if (!options.intensity.empty()) {
        intensity.emplace(options, options.intensity,
                          OpenOptions{.regrids = options.open.regrids, .allows_outside = options.open.allows_outside});
        // A corrected spacing applies to both.
        const Grid& grid = labels.grid.size == input.header.grid.size ? input.header.grid : labels.grid;
        check_same_grid(intensity->header.grid, grid, fmt::format("The intensities in '{}'", options.intensity));
    }
    Tables tables = open_tables(options, options.output, false);
    tables.check(labels.grid.physical);

    Job job(options);
    if (intensity) warn(options, intensity->header.warnings);
    ParticleTable table;
    job.process(input, job.measuring(recipe, table, intensity ? intensity->reader : nullptr));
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
