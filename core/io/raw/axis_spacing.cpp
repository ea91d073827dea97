#include "core/io/raw/axis_spacing.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/io/raw/array_reader.hpp"

namespace voxwright {

namespace {

bool states_amount(const StatedSpacing& axis) {
    return std::isnormal(axis.amount) && axis.amount > 0;
}

bool states_length(const StatedSpacing& axis) {
    return states_amount(axis) && std::isnormal(axis.amount * millimetres_in(axis.unit).value_or(0));
}

/// Writers that must give a number give 1 without a unit where they know none.
bool states_amount_only(const StatedSpacing& axis) {
    return states_amount(axis) && axis.unit.empty() && axis.amount != 1;
}

std::string borrowed_spacing_warning(const StatedSpacing& own, std::size_t axis, std::size_t lender) {
    const std::string subject = axis == 2 ? "distance between slices" : fmt::format("spacing along {}", "xy"[axis]);
    if (states_amount_only(own))
        return fmt::format("The file states no unit for the {}, so that of {} was used.", subject, "xyz"[lender]);
    const std::string taken = axis == 2 ? "the pixel spacing" : fmt::format("the spacing along {}", "xyz"[lender]);
    if (states_amount(own) && !own.unit.empty())
        return fmt::format("The unit '{}' of the {} is unknown, so {} was used.", own.unit.substr(0, 40), subject,
                           taken);
    return fmt::format("The file states no {}, so {} was used.", subject, taken);
}

}  // namespace

SettledSpacing settle_spacing(std::span<const StatedSpacing> axes, Warnings& warnings) {
    SettledSpacing settled{.has_unit = std::ranges::any_of(axes, states_length)};
    const auto lender = std::ranges::find_if(axes, settled.has_unit ? states_length : states_amount);
    if (lender == axes.end()) return settled;
    const auto foreign =
        std::ranges::find_if(axes, [](const StatedSpacing& axis) { return states_amount(axis) && !axis.unit.empty(); });
    if (!settled.has_unit && foreign != axes.end()) {
        warnings.emplace_back(
            fmt::format("The unit '{}' is unknown, so lengths are in voxels.", foreign->unit.substr(0, 40)));
        return settled;
    }
    settled.is_physical = settled.has_unit || std::ranges::any_of(axes, states_amount_only);
    if (!settled.is_physical) return settled;

    const double usual_scale = millimetres_in(lender->unit).value_or(1);
    for (std::size_t i = 0; i < axes.size(); ++i) {
        const StatedSpacing& own = axes[i];
        const bool is_whole = settled.has_unit ? states_length(own) : states_amount(own);
        const bool keeps_amount = is_whole || states_amount_only(own);
        settled.scale[i] = millimetres_in(own.unit).value_or(usual_scale);
        settled.spacing[i] = keeps_amount ? own.amount * settled.scale[i] : lender->amount * usual_scale;
        if (!keeps_amount && states_amount(own)) settled.scale[i] = settled.spacing[i] / own.amount;
        if (!is_whole && own.voxels > 1) warnings.emplace_back(borrowed_spacing_warning(own, i, lender - axes.begin()));
    }
    return settled;
}

}  // namespace voxwright
