#include <algorithm>

#include "app/cli/job.hpp"
#include "classify/steps.hpp"

namespace voxwright::cli {

void segment_command(const Options& options) {
    Recipe recipe = recipe_of(options);
    // A recipe holds the model that its strokes gave, and the new strokes take its place.
    const auto classifier = std::ranges::find_if(recipe, is_classifier);
    if (!options.recipe.empty() && classifier != recipe.end()) classifier->set("model", {});
    if (std::ranges::none_of(recipe, learns_from_strokes)) recipe.emplace_back(classify_step);

    const Input input(options, options.input);
    const Painted painted = read_painted(options.labels, input.header.grid);
    const auto writer = create_volume(options.output, plan_recipe(with_stand_in_models(recipe), input.header));
    Job job(options);
    job.save(job.run(input, recipe, painted).volume, *writer);
    job.finish();
}

}  // namespace voxwright::cli
