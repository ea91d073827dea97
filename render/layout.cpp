#include "render/layout.hpp"

#include <algorithm>

namespace voxwright {

namespace {

constexpr int gap = 2;

Rectangle between(int left, int top, int right, int bottom) {
    return {left, top, std::max(right - left, 1), std::max(bottom - top, 1)};
}

}  // namespace

Layout::Layout(Arrangement arrangement, int surface_width, int surface_height)
    : width(surface_width), height(surface_height) {
    if (arrangement == Arrangement::equal) {
        const int x = width / 2;
        const int y = height / 2;
        volume = between(0, 0, x, y);
        slices = {between(x + gap, 0, width, y), between(0, y + gap, x, height),
                  between(x + gap, y + gap, width, height)};
        return;
    }
    const int x = width - std::min(width * 2 / 5, height / 2);
    volume = between(0, 0, x, height);
    for (int i = 0; i < 3; ++i) {
        slices.at(i) = between(x + gap, i * (height + gap) / 3, width, (i + 1) * (height + gap) / 3 - gap);
    }
    if (arrangement != Arrangement::volume) std::swap(volume, slices.at(static_cast<std::size_t>(arrangement) - 1));
}

std::optional<Plane> Layout::plane_at(Point point) const {
    for (const Plane plane : all_planes) {
        if (of(plane).contains(point)) return plane;
    }
    return std::nullopt;
}

}  // namespace voxwright
