#pragma once

#include <map>

#include "render/scene_textures.hpp"
#include "render/slice_stack.hpp"
#include "render/view.hpp"

namespace voxwright {

/// All that a 3D picture depends on, beside the scene.
struct Shot {
    Camera camera;
    TransferFunction transfer;
    double scan_opacity = 0;
    glm::ivec2 size{1, 1};
    /// The distance between slices, in the grid's unit.
    double spacing = 1;
    std::uint32_t selected_label = 0;

    /// At full quality, which is at least one sample per smallest voxel spacing.
    static Shot of(const Grid& grid, const View& view, glm::ivec2 size);

    bool operator==(const Shot&) const = default;
};

/// Draws the 3D view by view-aligned slicing, front to back. A frame can be drawn a few slices at a time.
class Slicer {
public:
    Slicer();

    /// The scene must not be empty, and must stay as it is until the frame is done.
    void begin(const SceneTextures& textures, const Shot& shot);
    void draw(int slices);
    [[nodiscard]] int remaining() const { return stack_.count() - drawn_; }
    /// What a pixel shows, counted from the top left. It may be called within a frame of the same shot.
    std::optional<Hit> pick(const SceneTextures& textures, const Shot& shot, Point pixel);

    /// Hands over the finished frame, whose colours are premultiplied.
    void swap_frame(gl::Texture& frame, glm::ivec2& size);

private:
    const gl::Program& program_for(const Scene& scene, bool picks);
    void prepare_shading(const gl::Program& program, const Scene& scene, const Shot& shot);
    void prepare_target(glm::ivec2 size);
    void fill_transfer_table(const TransferFunction& transfer);

    void mask_opaque_pixels() const;

    std::map<std::array<bool, 3>, gl::Program> programs_;
    gl::ScreenPass mask_opaque_{{"mask_opaque.frag"}};
    gl::Texture transfer_table_;
    gl::Buffer vertices_ = gl::make_buffer();
    gl::VertexArray layout_ = gl::make_vertex_array();

    gl::Texture frame_;
    glm::ivec2 size_{};
    gl::Texture depth_;
    glm::ivec2 depth_size_{};
    gl::Framebuffer target_;
    gl::Framebuffer depth_target_;

    const SceneTextures* textures_ = nullptr;
    const gl::Program* program_ = nullptr;
    ValueRange table_range_;
    SliceStack stack_;
    int drawn_ = 0;
    std::uint32_t selected_label_ = 0;
};

/// Draws a frame of `Slicer` over the background, into the current viewport.
class FramePresenter {
public:
    void draw(const gl::Texture* frame) const;

private:
    gl::ScreenPass pass_{{"present.frag"}};
};

}  // namespace voxwright
