#include "app/cli/job.hpp"
#include "app/document/catalogue.hpp"
#include "core/pipeline/runner.hpp"
#include "core/pipeline/step_text.hpp"

namespace voxwright::cli {

void run_command(const Options& options) {
    const Recipe recipe = parse_steps(all_steps(), options.steps);
    const Input input(options, options.input);
    const std::vector<Plan> plans = plan_recipe(recipe, input.header);
    const auto writer = create_volume(options.output, plans.empty() ? input.header : plans.back().output);

    Job job(options);
    DeviceVolume volume = job.load(input, plans);
    for (const Invocation& invocation : recipe) volume = job.apply(invocation, std::move(volume));
    job.save(volume, *writer);
    job.finish();
}

}  // namespace voxwright::cli
