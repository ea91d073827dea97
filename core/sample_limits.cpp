#include "core/sample_limits.hpp"

#include <algorithm>

namespace voxwright {

bool SampleLimits::has_padding() const {
    return has_declared_padding() || !std::ranges::all_of(bounds, &SampleBound::is_region);
}

bool SampleLimits::has_former_region() const {
    return std::ranges::any_of(bounds, &SampleBound::is_region);
}

SampleLimits SampleLimits::portable() const {
    return {.padding = is_padding_changed ? std::nullopt : padding, .field_of_view = field_of_view, .bounds = bounds};
}

void SampleLimits::regrid(const glm::dmat4& to_former) {
    for (SampleBound& bound : bounds) bound.to_box *= to_former;
    if (field_of_view) field_of_view->regrid(to_former);
}

}  // namespace voxwright
