#include <algorithm>

#include "app/cli/job.hpp"
#include "classify/steps.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace voxwright::cli {

void segment_command(const Options& options) {
    check_volume_name(options.output);
    Recipe recipe = options.recipe;
    if (!options.probabilities.empty() && !lower_case(options.probabilities).ends_with(".nrrd")) {
        throw UsageError("Cannot write '{}': the name must end in .nrrd.", options.probabilities);
    }
    // A recipe holds the model that its strokes gave, and the new strokes take its place.
    const auto classifier = std::ranges::find_if(recipe, is_classifier);
    if (!options.recipe_name.empty() && classifier != recipe.end()) classifier->set("model", {});
    if (std::ranges::none_of(recipe, learns_from_strokes)) recipe.emplace_back(classify_step);

    const Input input = Input(options, options.input).settled(options, recipe);
    const NamedStrokes strokes = read_strokes(options.labels, input.header.grid);
    warn(options, strokes.warnings);
    plan_recipe(with_stand_in_models(recipe), input.header);
    Job job(options);
    job.process(input, {.recipe = recipe, .output = options.output}, strokes);
    job.tell_decisions();
    job.finish();
}

}  // namespace voxwright::cli
