#pragma once

#include "core/pipeline/step.hpp"

namespace voxwright {

// Smoothing turns the edge of padding into a ramp, and may melt the materials into one peak. So whether a spike at an
// end of the range is padding is judged on the volume as it was before, too. Where that is gone, as in a file, it is
// judged without the rim that the field of view tells of.

/// For `Plan::inspect_unblended`. It gives the `ValueRange` of the materials, which is open where no padding lies.
Plan plan_material_range(const Header& unblended);

/// The fine histogram of a step's input, without the values beyond such a range if `unblended` holds one.
Histogram material_histogram(const Slabs& input, const Object& unblended);

}  // namespace voxwright
