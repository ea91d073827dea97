#include "app/cli/job.hpp"

namespace voxwright::cli {

void run_command(const Options& options) {
    const Recipe recipe = recipe_of(options);
    const Input input(options, options.input);
    plan_recipe(recipe, input.header);
    Job job(options);
    job.process(input, {.recipe = recipe, .output = options.output});
    job.finish();
}

}  // namespace voxwright::cli
