#include "filters/steps.hpp"

namespace voxwright {

// Each is defined in its own file, so one line here is all that makes a step known.
#define VOXWRIGHT_FILTER_STEPS(STEP) \
    STEP(dilate_step)                \
    STEP(erode_step)                 \
    STEP(open_step)                  \
    STEP(close_step)                 \
    STEP(tophat_step)                \
    STEP(blackhat_step)              \
    STEP(morph_gradient_step)        \
    STEP(scales_step)                \
    STEP(gaussian_step)              \
    STEP(mean_step)                  \
    STEP(median_step)                \
    STEP(bilateral_step)             \
    STEP(nl_means_step)              \
    STEP(flatten_step)               \
    STEP(unsharp_step)               \
    STEP(derivative_step)            \
    STEP(gradient_step)              \
    STEP(laplacian_step)             \
    STEP(dog_step)                   \
    STEP(vesselness_step)            \
    STEP(convolve_step)              \
    STEP(crop_step)                  \
    STEP(region_step)                \
    STEP(resample_step)              \
    STEP(reslice_step)               \
    STEP(spacing_step)               \
    STEP(convert_step)               \
    STEP(treat_as_step)              \
    STEP(invert_step)                \
    STEP(mask_step)                  \
    STEP(combine_step)               \
    STEP(threshold_step)             \
    STEP(otsu_step)                  \
    STEP(local_threshold_step)       \
    STEP(vote_step)                  \
    STEP(hysteresis_step)            \
    STEP(fill_holes_step)            \
    STEP(distance_step)              \
    STEP(label_step)                 \
    STEP(split_step)                 \
    STEP(watershed_step)             \
    STEP(keep_step)                  \
    STEP(islands_step)               \
    STEP(select_step)                \
    STEP(smooth_labels_step)         \
    STEP(fill_between_step)          \
    STEP(labels_step)                \
    STEP(retouch_step)               \
    STEP(thickness_step)             \
    STEP(pores_step)                 \
    STEP(skeleton_step)              \
    STEP(measure_step)               \
    STEP(morphometry_step)           \
    STEP(compare_step)               \
    STEP(mesh_step)

#define VOXWRIGHT_DECLARE(step) extern const Step step;
#define VOXWRIGHT_ADDRESS(step) &(step),

VOXWRIGHT_FILTER_STEPS(VOXWRIGHT_DECLARE)

const StepList& filter_steps() {
    static const StepList steps{VOXWRIGHT_FILTER_STEPS(VOXWRIGHT_ADDRESS)};
    return steps;
}

}  // namespace voxwright
