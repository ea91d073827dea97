#pragma once

#include <memory>

#include "core/picture.hpp"
#include "core/progress.hpp"
#include "render/interop/staging.hpp"
#include "render/view.hpp"

namespace voxwright {

struct FigureOptions {
    static constexpr int largest_side = 16384;

    int width = 1024;
    int height = 1024;
    bool is_transparent = false;
    /// With none, the 3D view is drawn.
    std::optional<Plane> slice;
    /// For antialiasing and ambient occlusion; by default, `Rendering::usual_passes`.
    std::optional<int> passes;
    /// A larger picture is drawn in tiles. It is a multiple of 16.
    int tile_side = 2048;
};

/// Draws pictures offscreen, with the code that draws the window. It needs a current OpenGL context.
class Figure {
public:
    explicit Figure(const Device& device);
    ~Figure();
    Figure(const Figure&) = delete;
    Figure& operator=(const Figure&) = delete;

    void show(const Layers& layers);
    /// Where it is transparent, its colours are not premultiplied.
    Picture draw(const View& view, const FigureOptions& options, const Progress& progress = {});
    /// One pass, as for a frame of the window. It returns when that is finished, and reads nothing back.
    void draw_frame(const View& view, FigureOptions options);

private:
    class Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace voxwright
