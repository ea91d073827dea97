#pragma once

#include <memory>

#include "core/picture.hpp"
#include "core/progress.hpp"
#include "render/content.hpp"
#include "render/interop/staging.hpp"
#include "render/layout.hpp"
#include "render/view.hpp"

namespace voxwright {

struct FigureOptions {
    static constexpr int largest_side = 16384;
    static constexpr int most_dots_per_inch = 10000;

    int width = 1024;
    int height = 1024;
    bool is_transparent = false;
    /// If empty, the 3D view is drawn.
    std::optional<Plane> slice;
    /// The number of passes for antialiasing and ambient occlusion; by default, `Rendering::usual_passes`.
    std::optional<int> passes;
    /// Larger pictures are drawn in tiles of this size, which must be a multiple of 16.
    int tile_side = 2048;
    /// If it is set, the picture holds all four views, and `slice` is not used.
    std::optional<Arrangement> layout;
    int dots_per_inch = 300;
};

/// Draws pictures offscreen, with the code that draws the window. It needs a current OpenGL context.
class Figure {
public:
    explicit Figure(const Device& device);
    ~Figure();
    Figure(const Figure&) = delete;
    Figure& operator=(const Figure&) = delete;

    void show(const Content& content);
    void show(const Layers& layers, const std::vector<FusedLayer>& fused = {}) { show(Content{layers, fused}); }
    /// A transparent picture has straight (not premultiplied) alpha.
    Picture draw(const View& view, const FigureOptions& options, const Progress& progress = {});
    /// Draws one pass, as for a frame of the window. It waits for the pass to finish, and reads nothing back.
    void draw_frame(const View& view, FigureOptions options);

private:
    class Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace voxwright
