#include "render/layout.hpp"

#include <algorithm>

namespace voxwright {

namespace {

constexpr int gap = 2;

Rectangle between(int left, int top, int right, int bottom) {
    return {left, top, std::max(right - left, 1), std::max(bottom - top, 1)};
}

void arrange_equally(Layout& layout) {
    const int x = layout.width / 2;
    const int y = layout.height / 2;
    layout.volume = between(0, 0, x, y);
    layout.slices = {between(x + gap, 0, layout.width, y), between(0, y + gap, x, layout.height),
                     between(x + gap, y + gap, layout.width, layout.height)};
}

void arrange_around(Layout& layout, Arrangement large) {
    const int height = layout.height;
    const int x = layout.width - std::min(layout.width * 2 / 5, height / 2);
    layout.volume = between(0, 0, x, height);
    for (int i = 0; i < 3; ++i)
        layout.slices.at(i) =
            between(x + gap, i * (height + gap) / 3, layout.width, (i + 1) * (height + gap) / 3 - gap);
    if (large != Arrangement::volume) std::swap(layout.volume, layout.slices.at(static_cast<std::size_t>(large) - 1));
}

}  // namespace

std::array<Rectangle, 2> halves_of(const Rectangle& area) {
    const int width = std::max((area.width - gap) / 2, 1);
    return {{{area.x, area.y, width, area.height}, {area.x + area.width - width, area.y, width, area.height}}};
}

Layout::Layout(Arrangement arrangement, int surface_width, int surface_height, bool is_side_by_side)
    : width(surface_width), height(surface_height) {
    arrangement == Arrangement::equal ? arrange_equally(*this) : arrange_around(*this, arrangement);
    if (!is_side_by_side) return;
    for (Rectangle& slice : slices) {
        twins.push_back(halves_of(slice)[1]);
        slice = halves_of(slice)[0];
    }
}

int Layout::twin_offset(Point point) const {
    for (std::size_t i = 0; i < twins.size(); ++i) {
        if (twins[i].contains(point)) return twins[i].x - slices.at(i).x;
    }
    return 0;
}

std::optional<Plane> Layout::plane_at(Point point) const {
    for (const Plane plane : all_planes) {
        if (of(plane).contains(point)) return plane;
    }
    return std::nullopt;
}

}  // namespace voxwright
