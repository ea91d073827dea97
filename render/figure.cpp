#include "render/figure.hpp"

#include "render/slice_drawer.hpp"
#include "render/slicer.hpp"

namespace voxwright {

struct Figure::Parts {
    Parts(const Device& device, glm::ivec2 picture_size)
        : size(picture_size),
          textures(device),
          colour(gl::make_texture(GL_RGBA8, size, GL_NEAREST)),
          target(gl::make_framebuffer(&colour, nullptr)) {}

    void aim_at_picture() const {
        glBindFramebuffer(GL_FRAMEBUFFER, target.name());
        glViewport(0, 0, size.x, size.y);
    }

    glm::ivec2 size;
    SceneTextures textures;
    gl::Texture colour;
    gl::Framebuffer target;
    Slicer slicer;
    gl::Texture frame;
    glm::ivec2 frame_size{};
    FramePresenter presenter;
    SliceDrawer slices;
};

Figure::Figure(const Device& device, const Scene& scene, int width, int height)
    : parts_(std::make_unique<Parts>(device, glm::ivec2(width, height))) {
    parts_->textures.show(scene);
}

Figure::~Figure() = default;

void Figure::draw_volume(const View& view, double sampling) {
    Shot shot = Shot::of(parts_->textures.scene().grid(), view, parts_->size);
    shot.spacing /= sampling;
    parts_->slicer.begin(parts_->textures, shot);
    parts_->slicer.draw(parts_->slicer.remaining());
    parts_->slicer.swap_frame(parts_->frame, parts_->frame_size);
    parts_->aim_at_picture();
    parts_->presenter.draw(&parts_->frame);
    glFinish();
}

void Figure::draw_slice(const View& view, Plane plane) {
    parts_->aim_at_picture();
    const Rectangle area{0, 0, parts_->size.x, parts_->size.y};
    parts_->slices.draw(parts_->textures, view,
                        view.frame(parts_->textures.scene().header().original_grid(), plane, area), {});
    glFinish();
}

Picture Figure::picture() const {
    const glm::ivec2 size = parts_->size;
    Picture picture{size.x, size.y, std::vector<Picture::Pixel>(static_cast<std::size_t>(size.x) * size.y)};
    glGetTextureImage(parts_->colour.name(), 0, GL_RGBA, GL_UNSIGNED_BYTE,
                      static_cast<GLsizei>(4 * picture.pixels.size()), picture.pixels.data());
    gl::check("draw the picture");
    // OpenGL stores the bottom row first.
    const auto row = [&](std::ptrdiff_t y) { return picture.pixels.begin() + y * size.x; };
    for (int y = 0; y < size.y / 2; ++y) std::swap_ranges(row(y), row(y + 1), row(size.y - 1 - y));
    return picture;
}

}  // namespace voxwright
