#include "render/volume/live_view.hpp"

#include <algorithm>
#include <cmath>

#include "core/stopwatch.hpp"
#include "render/gl/context.hpp"

namespace voxwright {

namespace {

constexpr double quick_milliseconds = 45;
constexpr double turn_milliseconds = 14;

/// Reduces the pixels and samples so that about the fraction `share` of the work remains.
Shot coarsened(Shot shot, double share) {
    const double sample_share = std::max(std::pow(share, 0.25), 0.4);
    // Quantising the scale keeps the picture from flickering between sizes.
    const double pixel_share = std::clamp(std::floor(16 * std::sqrt(share / sample_share)), 2.0, 16.0) / 16;
    shot.size = glm::max(glm::ivec2(glm::dvec2(shot.size) * pixel_share), 1);
    shot.spacing /= sample_share;
    return shot;
}

}  // namespace

void LiveView::update(const LayerTextures& textures, const Shot& shot) {
    if (shot == wanted_ && textures.revision() == revision_) return;
    wanted_ = shot;
    revision_ = textures.revision();
    is_refining_ = false;
    is_coarse_ = affordable_share_ < 1;
    const Shot quick = is_coarse_ ? coarsened(shot, affordable_share_) : shot;
    const Stopwatch stopwatch;
    renderer_.begin(textures, quick, {.size = quick.size});
    renderer_.finish();
    glFinish();
    milliseconds_ = stopwatch.milliseconds();
    // One slow frame that had to compile a shader must not make many later frames coarse.
    affordable_share_ =
        std::clamp(std::min(affordable_share_, 1.0) * std::max(quick_milliseconds / milliseconds_, 0.25), 0.005, 1.0);
}

bool LiveView::refine(const LayerTextures& textures) {
    if (is_final() || textures.revision() != revision_) return false;
    if (!std::exchange(is_refining_, true)) {
        Shot smooth = wanted_;
        // Antialiasing alone is not worth several seconds on a software renderer.
        if (smooth.rendering.occludes() || !gl::is_software()) smooth.passes = smooth.rendering.usual_passes();
        renderer_.begin(textures, smooth, {.size = smooth.size});
        spent_on_pass_ = 0;
    }
    const Stopwatch stopwatch;
    const bool has_ended = renderer_.draw_for(turn_milliseconds, 4096);
    spent_on_pass_ += stopwatch.milliseconds();
    if (!has_ended) return false;
    milliseconds_ = std::exchange(spent_on_pass_, 0);
    is_coarse_ = false;
    if (milliseconds_ < quick_milliseconds) affordable_share_ = 1;
    return true;
}

}  // namespace voxwright
