#include "filters/measure/measure.hpp"
#include "app/cli/job.hpp"
#include "app/cli/tables.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace voxwright::cli {

void measure_command(const Options& options) {
    const Recipe recipe = recipe_of(options);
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
    Tables tables(options, options.output, false);
    tables.check(labels.grid);

    Job job(options);
    Link result = job.run(input, recipe, {}, !intensity);
    if (labels.kind == Kind::intensity) result.backdrop.reset();
    if (intensity) result.backdrop = job.load(*intensity);
    ParticleTable table;
    naming_file(options.input, [&] { table = job.measure(result.volume, result.backdrop); });
    job.report()["summary"] = tables.add(options.input, table);
    tables.finish();
    job.finish();
}

}  // namespace voxwright::cli
