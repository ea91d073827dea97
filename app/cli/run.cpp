#include "app/cli/job.hpp"

namespace voxwright::cli {

void run_command(const Options& options) {
    const Recipe recipe = recipe_of(options);
    const Input input(options, options.input);
    const auto writer = create_volume(options.output, plan_recipe(recipe, input.header));
    Job job(options);
    job.save(job.run(input, recipe).volume, *writer);
    job.finish();
}

}  // namespace voxwright::cli
