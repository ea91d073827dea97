#pragma once

#include "core/pipeline/recipe_state.hpp"

namespace voxwright {

// These follow a recipe through headers alone.

/// Plans every step in turn, so that a recipe is checked before any work starts. Gives the result's header.
Header plan_recipe(const Recipe& recipe, const Header& input);

/// The most device memory that a `Chain` takes for a recipe.
std::int64_t memory_needed(const Device& device, const Header& input, const Recipe& recipe,
                           const Companions& wanted = {});
/// Whether such a chain is worth trying. Tables that grow with the labels may still not fit.
bool fits_at_once(const Device& device, const Header& input, const Recipe& recipe, const Companions& wanted = {});

}  // namespace voxwright
