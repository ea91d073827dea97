#pragma once

#include <map>

#include "core/pipeline/step.hpp"
#include "render/view.hpp"

namespace voxwright {

/// The numbers among one step's parameters, as the command line spells them.
struct StepValues {
    std::string step;
    std::map<std::string, std::string> values;

    bool operator==(const StepValues&) const = default;
};

struct Keyframe {
    double seconds = 0;
    Camera camera;
    Look look;
    Clipping clipping;
    double scan_opacity = 0;
    /// Of the steps that led to what was shown.
    std::vector<StepValues> steps;

    static Keyframe of(double seconds, const View& view, const Recipe& recipe);
    bool operator==(const Keyframe&) const = default;
};

/// By strictly rising time.
using Keyframes = std::vector<Keyframe>;

/// Both change only what keyframes hold. A step changes only if it is still in the place where a keyframe has it.
View view_at(const Keyframes& keyframes, double seconds, View view);
Recipe recipe_at(const Keyframes& keyframes, double seconds, Recipe recipe);

}  // namespace voxwright
