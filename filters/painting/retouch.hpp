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

/// Whether this is a `retouch` step with no file, which takes what is painted in the window.
bool takes_touch_ups(const Invocation& invocation);
/// Those of a `retouch` step that has a file.
TouchUps touch_ups_of(const Invocation& given);
Invocation with_touch_ups(Invocation invocation, const TouchUps& touch_ups);

}  // namespace voxwright
