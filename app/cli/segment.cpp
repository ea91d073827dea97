#include <algorithm>

#include "app/cli/job.hpp"
#include "app/document/catalogue.hpp"
#include "classify/steps.hpp"
#include "core/pipeline/runner.hpp"
#include "core/pipeline/step_text.hpp"

namespace voxwright::cli {

void segment_command(const Options& options) {
    Recipe recipe = parse_steps(all_steps(), options.steps);
    if (std::ranges::none_of(recipe, learns_from_strokes)) recipe.emplace_back(classify_step);
    const Input input(options, options.input);
    const Painted painted = read_painted(options.labels, input.header.grid);
    const std::vector<Plan> plans = plan_recipe(with_stand_in_models(recipe), input.header);
    const auto writer = create_volume(options.output, plans.back().output);

    Job job(options);
    DeviceVolume volume = job.load(input, plans);
    for (const Invocation& given : recipe) {
        Invocation invocation = given;
        if (learns_from_strokes(given)) {
            const double milliseconds =
                job.time([&] { invocation = trained_step(job.device(), volume, painted, options.training); });
            job.report()["steps"].push_back({{"step", "train"}, {"ms", milliseconds}});
        }
        volume = job.apply(invocation, std::move(volume));
    }
    job.save(volume, *writer);
    job.finish();
}

}  // namespace voxwright::cli
