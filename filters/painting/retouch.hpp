#pragma once

#include "core/pipeline/step.hpp"
#include "filters/painting/painted.hpp"

namespace voxwright {

extern const Step retouch_step;

/// Voxels of the original grid whose label is replaced. 0 clears one, and so does the background class among classes.
struct TouchUps {
    Index3 size{};
    Painted painted;
    std::vector<LabelName> names;
};

/// The name of the recipe's input that holds the `TouchUps` which are painted in the window.
inline constexpr const char* touch_ups_input = "touch-ups";

bool takes_touch_ups(const Invocation& invocation);
/// Whether it applies hand edits, from the window or from a file.
bool applies_touch_ups(const Invocation& invocation);
/// Those of a `retouch` step that has a file, or that was supplied with some.
TouchUps touch_ups_of(const Invocation& given);
Invocation with_touch_ups(Invocation invocation, const TouchUps& touch_ups);

}  // namespace voxwright
