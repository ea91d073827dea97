#include "core/sample_limits.hpp"

#include <algorithm>
#include <cfloat>
#include <numeric>

namespace voxwright {

namespace {

/// What still finds enclosed padding after smoothing: the values that lie nearer to it than to the data.
std::optional<ValueRange> smoothed_padding(const SampleLimits& limits) {
    const std::optional<FieldOfView>& field = limits.field_of_view;
    if (!limits.padding || !field || !field->encloses_padding || !field->values) return std::nullopt;
    const ValueRange& padding = *limits.padding;
    const ValueRange& data = *field->values;
    // Padding that borders on the data, as clipped air does, cannot be told from them any more.
    if (padding.high < data.at(-0.1)) return ValueRange{-FLT_MAX, std::midpoint(padding.high, data.low)};
    if (padding.low > data.at(1.1)) return ValueRange{std::midpoint(data.high, padding.low), FLT_MAX};
    return std::nullopt;
}

}  // namespace

bool SampleLimits::has_padding() const {
    return has_declared_padding() || !std::ranges::all_of(bounds, &SampleBound::is_region);
}

bool SampleLimits::has_former_region() const {
    return std::ranges::any_of(bounds, &SampleBound::is_region);
}

SampleLimits SampleLimits::portable() const {
    return {.padding = is_padding_changed ? smoothed_padding(*this) : padding,
            .field_of_view = field_of_view,
            .bounds = bounds};
}

void SampleLimits::regrid(const glm::dmat4& to_former) {
    for (SampleBound& bound : bounds) bound.to_box *= to_former;
    if (field_of_view) field_of_view->regrid(to_former);
}

}  // namespace voxwright
