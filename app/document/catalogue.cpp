#include "app/document/catalogue.hpp"

#include "classify/steps.hpp"
#include "core/pipeline/recipe_file.hpp"
#include "filters/steps.hpp"

namespace voxwright {

const StepList& all_steps() {
    static const StepList steps = [] {
        StepList joined = filter_steps();
        joined.insert(joined.end(), classify_steps().begin(), classify_steps().end());
        return joined;
    }();
    return steps;
}

Recipe recipe_named(const std::string& name) {
    std::error_code ignored;
    const auto built_in =
        std::filesystem::is_regular_file(name, ignored) ? std::nullopt : built_in_recipe(all_steps(), name);
    return enabled_steps(built_in ? *built_in : read_recipe(all_steps(), name));
}

}  // namespace voxwright
