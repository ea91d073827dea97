#include "filters/steps.hpp"

namespace voxwright {

// Each is defined in its own file, so one line here is all that makes a step known.
#define VOXWRIGHT_FILTER_STEPS(STEP) \
    STEP(dilate_step)                \
    STEP(erode_step)                 \
    STEP(open_step)                  \
    STEP(close_step)                 \
    STEP(gaussian_step)              \
    STEP(threshold_step)             \
    STEP(label_step)

#define VOXWRIGHT_DECLARE(step) extern const Step step;
#define VOXWRIGHT_ADDRESS(step) &(step),

VOXWRIGHT_FILTER_STEPS(VOXWRIGHT_DECLARE)

const StepList& filter_steps() {
    static const StepList steps{VOXWRIGHT_FILTER_STEPS(VOXWRIGHT_ADDRESS)};
    return steps;
}

}  // namespace voxwright
