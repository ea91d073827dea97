#include "app/document/box_handles.hpp"

#include <algorithm>
#include <cmath>

namespace voxwright {

namespace {

struct Selection {
    const StackEntry* entry;
    Header input;
    Box box;
};

std::optional<Selection> find_selection(const Document& document) {
    const StackEntry* entry = document.work().selected();
    if (entry == nullptr) return std::nullopt;
    const auto counts_voxels = [](const Parameter& parameter) {
        const auto* interval = std::get_if<IntervalType>(&parameter.type);
        return interval != nullptr && interval->axis;
    };
    const StepStatus* status = document.status_of(entry->id);
    if (std::ranges::none_of(entry->invocation.step().parameters, counts_voxels) || status == nullptr)
        return std::nullopt;
    const std::optional<Header>& input = status->input;
    try {
        return input ? std::optional(Selection{entry, *input, entry->invocation.box(input->grid.size)}) : std::nullopt;
    } catch (const Error&) {
        return std::nullopt;  // the step shows that error itself
    }
}

}  // namespace

std::optional<Region> selected_box(const Document& document) {
    const auto selection = find_selection(document);
    if (!selection) return std::nullopt;
    const auto* shape = selection->entry->invocation.find<std::string>("shape");
    return selection->input.region_of(selection->box, shape != nullptr && *shape == "cylinder");
}

std::optional<BoxSide> side_near(const Region& box, const SliceFrame& frame, Point pixel, double reach) {
    const Point low = frame.pixel_of(box.low);
    const Point high = frame.pixel_of(box.high);
    const auto is_between = [&](double value, double a, double b) {
        return value > std::min(a, b) - reach && value < std::max(a, b) + reach;
    };
    if (!is_between(pixel.x, low.x, high.x) || !is_between(pixel.y, low.y, high.y)) return std::nullopt;
    const std::array distances{std::abs(pixel.x - low.x), std::abs(pixel.x - high.x), std::abs(pixel.y - low.y),
                               std::abs(pixel.y - high.y)};
    const auto nearest = std::ranges::min_element(distances) - distances.begin();
    if (distances.at(nearest) > reach) return std::nullopt;
    return BoxSide{nearest < 2 ? frame.axes().across : frame.axes().down, nearest % 2 == 1};
}

void move_side(Document& document, const BoxSide& side, const Vector3& index) {
    const auto selection = find_selection(document);
    if (!selection) return;
    const int axis = side.axis;
    auto low = static_cast<double>(selection->box.origin[axis]);
    auto high = low + static_cast<double>(selection->box.size[axis]);
    const double boundary = std::floor(selection->input.placement.from_original(index)[axis] + 1);
    if (side.is_high) {
        high = std::clamp(boundary, low + 1, static_cast<double>(selection->input.grid.size[axis]));
    } else {
        low = std::clamp(boundary, 0.0, high - 1);
    }
    document.set_value(selection->entry->id, std::string(1, "xyz"[axis]), Interval{low, high});
}

}  // namespace voxwright
