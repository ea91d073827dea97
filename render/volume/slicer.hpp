#pragma once

#include "render/volume/shading.hpp"
#include "render/volume/target.hpp"

namespace voxwright {

/// Texture slicing: blends parallel slices front to back, a batch at a time. A compute shader generates each batch's
/// proxy geometry from the tiles of the picture that are not yet opaque, and in which a slice intersects a visible
/// brick.
class Slicer {
public:
    /// Returns the number of batches.
    int begin(const Shading& shading, const Rays& rays, const Target& frame);
    void draw(Shading& shading, const Rays& rays, const Pass& pass, const Target& frame, int first_batch, int count);

private:
    /// The proxy geometry for one picture: the eye's or, with shadows, also the light's.
    struct Proxy {
        glm::ivec2 tile_counts{};
        gl::Buffer commands, pieces, progress;
        gl::VertexArray layout = gl::make_vertex_array();

        void reset(glm::ivec2 size, int batches);
    };

    void draw_batch(const Proxy& proxy, const gl::Program& maker, const gl::Program& painter, const Target& target,
                    int batch) const;

    Proxy eye_, light_;
    Target light_buffer_;
    int slices_per_batch_ = 1;
};

}  // namespace voxwright
