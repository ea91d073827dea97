#include "app/cli/job.hpp"

namespace voxwright::cli {

void run_command(const Options& options) {
    check_volume_name(options.output);
    const Input input = Input(options, options.input).settled(options, options.recipe);
    // A recipe that cannot work fails before the device is started.
    plan_recipe(options.recipe, input.header);
    Job job(options);
    job.process(input, {.recipe = options.recipe, .output = options.output});
    job.tell_decisions();
    job.finish();
}

}  // namespace voxwright::cli
