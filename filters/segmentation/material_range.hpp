#pragma once

#include "core/pipeline/step.hpp"

namespace voxwright {

// Smoothing turns the edge of padding into a ramp, and may melt the materials into one peak. So whether a spike at an
// end of the range is padding is judged on the volume as it was before, too. Where that is gone, as in a file, the
// field of view tells the range that the data had, or at least how deep the ramp reaches.

/// For `Plan::inspect_unblended`. It gives the range of the materials, which is open where no padding lies.
Plan plan_material_range(const Header& unblended);

/// The fine histogram of a step's input, without the values beyond such a range if `unblended` holds one.
Histogram material_histogram(Sweep& sweep, const Object& unblended);

}  // namespace voxwright
