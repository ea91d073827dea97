#pragma once

#include "render/gl/objects.hpp"
#include "render/interop/staging.hpp"

namespace voxwright {

/// A 3D texture that can be filled by either route. It belongs to the thread of its OpenGL context, and has its own
/// OpenCL queue, so it never waits behind the worker's kernels.
class VolumeTexture {
public:
    explicit VolumeTexture(const Device& device);
    ~VolumeTexture();
    VolumeTexture(const VolumeTexture&) = delete;
    VolumeTexture& operator=(const VolumeTexture&) = delete;

    /// Empty texels release the texture.
    void fill(const Texels& texels) { fill_together({{this, &texels}}); }

    struct Filling {
        VolumeTexture* texture;
        const Texels* texels;
    };
    /// Acquiring and releasing textures for OpenCL costs as much as copying a large one, so it is done once for all of
    /// them.
    static void fill_together(std::vector<Filling> fillings);

    void release();
    void bind(GLuint unit) const { glBindTextureUnit(unit, texture_.name()); }

    [[nodiscard]] std::vector<std::byte> read(const Box& box) const;
    /// What a shader would read at a voxel.
    [[nodiscard]] double sample(const Index3& voxel) const;

private:
    struct Sharing;

    /// Makes the texture, and uploads the texels if they are on the host.
    void prepare(const Texels& texels);
    void share();

    TexelFormat format_ = TexelFormat::unorm8;
    Index3 size_{};
    gl::Texture texture_;
    std::unique_ptr<Sharing> sharing_;  // after the texture, since OpenCL must release it first
};

}  // namespace voxwright
