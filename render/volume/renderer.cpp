#include "render/volume/renderer.hpp"

#include <algorithm>
#include <limits>

#include "core/stopwatch.hpp"
#include "render/volume/ray_caster.hpp"

namespace voxwright {

void Renderer::begin(const LayerTextures& textures, const Shot& shot, const Pass& tile) {
    shading_.prepare(textures, shot);
    frame_.resize(tile.padded_size());
    pass_ = tile;
    pieces_drawn_ = 0;
    pieces_per_turn_ = 1;
}

bool Renderer::draw(int pieces) {
    const Rays rays(shading_.shot());
    const bool slices = shading_.shot().rendering.mode == Mode::slicing;
    if (pieces_drawn_ == 0)
        piece_count_ = slices ? slicer_.begin(shading_, rays, frame_) : frame_.size().y / rows_per_band;
    const int count = std::min(pieces, piece_count_ - pieces_drawn_);
    if (slices) {
        slicer_.draw(shading_, rays, pass_, frame_, pieces_drawn_, count);
    } else {
        cast_rays(shading_, rays, pass_, frame_, pieces_drawn_, count);
    }
    pieces_drawn_ = (pieces_drawn_ + count) % piece_count_;
    if (pieces_drawn_ == 0) add_pass_to_mean();
    gl::check("draw the volume");
    return pieces_drawn_ == 0;
}

bool Renderer::draw_for(double milliseconds, int most_pieces) {
    const Stopwatch stopwatch;
    const bool has_ended = draw(pieces_per_turn_);
    glFinish();
    const double share = std::min(milliseconds / stopwatch.milliseconds(), 2.0);
    pieces_per_turn_ = std::clamp(static_cast<int>(pieces_per_turn_ * share), 1, most_pieces);
    return has_ended;
}

void Renderer::finish() {
    while (!is_done()) draw(std::numeric_limits<int>::max());
}

void Renderer::add_pass_to_mean() {
    mean_.resize(pass_.size);
    accumulate_.use();
    accumulate_.set("share", 1.0F / static_cast<float>(++pass_.index));
    glBindTextureUnit(9, frame_.texture().name());
    glBindImageTexture(0, mean_.texture().name(), 0, GL_FALSE, 0, GL_READ_WRITE, GL_RGBA32F);
    glDispatchCompute((pass_.size.x + 31) / 32, (pass_.size.y + 3) / 4, 1);
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    glBindTextureUnit(9, 0);
}

std::vector<std::optional<Hit>> Renderer::pick(const LayerTextures& textures, Shot shot,
                                               std::span<const Point> pixels) {
    if (shot.layers.empty()) return std::vector<std::optional<Hit>>(pixels.size());
    const Shot drawn = shading_.shot();
    shot.selected_label = 0;
    shading_.prepare(textures, shot);
    auto hits = pick_pixels(shading_, pixels);
    shading_.prepare(textures, drawn);
    return hits;
}

void Presenter::draw(const gl::Texture* picture, std::optional<Colour> background) const {
    glBindTextureUnit(9, picture != nullptr ? picture->name() : 0);
    pass_.set("has_frame", picture != nullptr ? 1 : 0);
    pass_.set("background", background ? glm::vec4(gl::as_glm(*background), 1) : glm::vec4(0));
    pass_.draw();
    glBindTextureUnit(9, 0);
}

}  // namespace voxwright
