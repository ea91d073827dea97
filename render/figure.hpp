#pragma once

#include <memory>

#include "core/picture.hpp"
#include "render/interop/staging.hpp"
#include "render/view.hpp"

namespace voxwright {

/// Draws pictures offscreen, with the code that draws the window. It needs a current OpenGL context.
class Figure {
public:
    static constexpr int largest_side = 8192;

    Figure(const Device& device, const Scene& scene, int width, int height);
    ~Figure();
    Figure(const Figure&) = delete;
    Figure& operator=(const Figure&) = delete;

    /// Both return once the frame is finished. `sampling` multiplies the number of slices.
    void draw_volume(const View& view, double sampling = 1);
    void draw_slice(const View& view, Plane plane);

    [[nodiscard]] Picture picture() const;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace voxwright
