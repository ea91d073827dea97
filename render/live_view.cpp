#include "render/live_view.hpp"

#include <algorithm>
#include <cmath>

#include "core/stopwatch.hpp"

namespace voxwright {

namespace {

constexpr double coarse_frame_milliseconds = 45;
constexpr double turn_milliseconds = 12;

double work_in(const Shot& shot) {
    return static_cast<double>(shot.size.x) * shot.size.y / shot.spacing;
}

/// Fewer pixels and fewer slices, so that about `share` of the work is left.
Shot coarsened(Shot shot, double share) {
    const double slice_share = std::max(std::cbrt(share), 0.25);
    // Whole steps of scale keep the picture from flickering between sizes.
    const double pixel_share = std::max(std::floor(16 * std::sqrt(share / slice_share)), 2.0) / 16;
    shot.size = glm::max(glm::ivec2(glm::dvec2(shot.size) * pixel_share), 1);
    shot.spacing /= slice_share;
    return shot;
}

}  // namespace

void LiveView::update(const SceneTextures& textures, const Shot& shot) {
    if (shot == wanted_ && textures.revision() == revision_) return;
    wanted_ = shot;
    revision_ = textures.revision();
    refined_for_.reset();

    const double share = coarse_frame_milliseconds / cost_of_full_frame_;
    const Shot quick = share >= 1 ? shot : coarsened(shot, share);
    slicer_.begin(textures, quick);
    const Stopwatch stopwatch;
    slicer_.draw(slicer_.remaining());
    glFinish();
    publish(quick, stopwatch.milliseconds());
}

void LiveView::refine(const SceneTextures& textures) {
    if (is_final_ || textures.revision() != revision_) return;
    if (!refined_for_) slicer_.begin(textures, wanted_);
    const Stopwatch stopwatch;
    for (int slices = 1; slicer_.remaining() > 0 && stopwatch.milliseconds() < turn_milliseconds; slices *= 2) {
        slicer_.draw(slices);
        glFinish();
    }
    refined_for_ = refined_for_.value_or(0) + stopwatch.milliseconds();
    if (slicer_.remaining() == 0) publish(wanted_, *refined_for_);
}

void LiveView::publish(const Shot& shot, double milliseconds) {
    slicer_.swap_frame(picture_, picture_size_);
    milliseconds_ = milliseconds;
    is_final_ = shot == wanted_;
    cost_of_full_frame_ = milliseconds * work_in(wanted_) / work_in(shot);
}

}  // namespace voxwright
