#include "app/cli/computation.hpp"
#include "app/cli/named_input.hpp"
#include "app/engine/catalogue.hpp"
#include "app/engine/training.hpp"
#include "classify/steps.hpp"
#include "core/text.hpp"
#include "filters/measure/measure.hpp"

namespace voxwright::cli {

void run_command(const Options& options) {
    run_and_write(options, [](const Recipe& steps) { return steps; });
}

void mesh_command(const Options& options) {
    check_result_name(DataType::surfaces, options.output);
    run_and_write(options, [&](const Recipe& steps) {
        Recipe recipe = ending_in(steps, Invocation(mesh_step));
        for (const auto& [name, text] : options.mesh) {
            try {
                if (!text.empty()) recipe.back().set(name, mesh_step.parameter(name).parse(text));
            } catch (const Error& cause) {
                throw UsageError("--{}.", cause.what());
            }
        }
        return recipe;
    });
}

void measure_command(const Options& options) {
    check_result_name(DataType::table, options.output);
    run_and_write(options, [&](const Recipe& steps) { return measuring(steps, options); });
}

void morphometry_command(const Options& options) {
    check_result_name(DataType::table, options.output);
    run_and_write(options, [&](const Recipe& steps) { return with_morphometry(steps, options); });
}

void segment_command(const Options& options) {
    if (!options.probabilities.empty() && !lower_case(options.probabilities).ends_with(".nrrd"))
        throw UsageError("Cannot write '{}': the name must end in .nrrd.", options.probabilities);
    run_and_write(options, [&](Recipe steps) {
        // A recipe holds the model that its strokes gave, and the new strokes take its place.
        const auto stored = std::span(steps).last(options.recipe.size() - options.steps.size());
        if (const auto classifier = std::ranges::find_if(stored, is_classifier); classifier != stored.end())
            set_model(*classifier, {});
        Training training = options.training;
        training.also = further_names(options);
        return segmenting(steps, options.labels, training);
    });
}

}  // namespace voxwright::cli
