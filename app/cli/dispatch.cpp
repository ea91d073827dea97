#include "app/cli/dispatch.hpp"

#include <algorithm>

#include "app/cli/console.hpp"
#include "app/cli/named_input.hpp"
#include "app/cli/safety.hpp"
#include "app/engine/catalogue.hpp"
#include "core/io/files/file_stamps.hpp"
#include "core/pipeline/step_text.hpp"

namespace voxwright::cli {

namespace {

/// The steps of the command line, and then those of the recipe.
Recipe recipe_of(const Options& options, bool needs_labels) {
    Recipe recipe = parse_steps(all_steps(), options.steps);
    if (options.recipe_name.empty()) return recipe;
    RecipeSubject subject{options.scans.empty() ? options.input : options.scans.front(), options.open,
                          kind_named(options.kind), needs_labels};
    // What the recipe gets is then no longer the file.
    if (!recipe.empty()) subject = {};
    const OpenedRecipe opened = recipe_named(options.recipe_name, subject);
    if (options.ranks().own() == 0) warn(options, opened.warnings);
    std::ranges::move(enabled_steps(opened.entries), std::back_inserter(recipe));
    return recipe;
}

/// Whether a word of the command 'recipe' names a recipe, and no step.
bool names_recipe(const std::string& word) {
    return std::ranges::count(all_steps(), word.substr(0, word.find(':')), &Step::name) == 0 &&
           (word.find_first_of("./") < word.find(':') || built_in_recipe(all_steps(), word) || FileStamp::of(word));
}

}  // namespace

void run_on_ranks(void (*command)(const Options&), Options options) {
    if (command == recipe_command && names_recipe(options.steps.back())) {
        options.recipe_name = options.steps.back();
        options.steps.pop_back();
    }
    options.recipe =
        recipe_of(options, command == measure_command || command == mesh_command || command == morphometry_command ||
                               !options.table.empty() || !options.summary.empty());
    // A batch keeps its recipe, to tell whether it may be resumed.
    if (command == batch_command && options.measures) options.recipe = with_morphometry(options.recipe, options);
    options.open.is_labels = options.kind == "labels";
    check_outputs(options);
    const bool is_shared =
        std::ranges::count(
            std::array{run_command, measure_command, morphometry_command, segment_command, batch_command}, command) > 0;
    if (options.ranks().own() != 0) {
        if (!is_shared) return;
        options.quiet |= command != batch_command;
        options.report.clear();
        options.folds.reset();
    }
    if (!is_shared) options.cluster = nullptr;
    command(options);
}

}  // namespace voxwright::cli
