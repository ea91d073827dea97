#include "app/session/box_handles.hpp"

#include <algorithm>
#include <cmath>

namespace voxwright {

namespace {

struct Selection {
    const StackEntry* entry;
    Header input;
    Box box;
};

std::optional<Selection> find_selection(const Session& session) {
    const StackEntry* entry = session.project.current().selected();
    if (entry == nullptr) return std::nullopt;
    const auto counts_voxels = [](const Parameter& parameter) {
        const auto* interval = std::get_if<IntervalType>(&parameter.type);
        return interval != nullptr && interval->axis;
    };
    const StepStatus* status = session.preview.status_of(entry->id);
    if (std::ranges::none_of(entry->invocation.step().parameters, counts_voxels) || status == nullptr)
        return std::nullopt;
    const std::optional<Header>& input = status->input;
    try {
        if (!input) return std::nullopt;
        const Header whole = input->numbered();
        return Selection{entry, whole, entry->invocation.box(whole.grid.size)};
    } catch (const Error&) {
        return std::nullopt;  // the step shows that error itself
    }
}

}  // namespace

std::optional<Region> selected_box(const Session& session) {
    const auto selection = find_selection(session);
    if (!selection) return std::nullopt;
    const auto* shape = selection->entry->invocation.find<std::string>("shape");
    return selection->input.region_of(selection->box, shape != nullptr && *shape == "cylinder");
}

std::optional<BoxSide> side_near(const Region& box, const SliceFrame& frame, Point pixel, double reach) {
    const Vector3 index = frame.index_at(pixel);
    std::optional<BoxSide> nearest;
    double least = reach;
    for (const int axis : {frame.axes().across, frame.axes().down}) {
        for (const bool is_high : {false, true}) {
            Vector3 on_side{};
            for (int i = 0; i < 3; ++i) on_side[i] = std::clamp(index[i], box.low[i], box.high[i]);
            on_side[axis] = (is_high ? box.high : box.low)[axis];
            const Point own = frame.pixel_of(on_side);
            const double distance = std::hypot(own.x - pixel.x, own.y - pixel.y);
            if (distance <= least) nearest = {axis, is_high};
            least = std::min(least, distance);
        }
    }
    return nearest;
}

void move_side(Session& session, const BoxSide& side, const Vector3& index) {
    const auto selection = find_selection(session);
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
    session.stack.set_value(selection->entry->id, std::string(1, "xyz"[axis]), Interval{low, high});
}

}  // namespace voxwright
