#pragma once

#include "render/gl/objects.hpp"

namespace voxwright {

/// A texture to draw into.
class Target {
public:
    /// Blending hundreds of faint slices needs float precision.
    explicit Target(GLenum format = GL_RGBA32F) : format_(format) {}

    /// The content is lost if the size changes.
    void resize(glm::ivec2 size) {
        if (std::exchange(size_, size) == size) return;
        texture_ = gl::make_texture(format_, size, GL_LINEAR);
        framebuffer_ = gl::make_framebuffer(texture_);
    }
    void clear() const { glClearTexImage(texture_.name(), 0, GL_RGBA, GL_FLOAT, nullptr); }
    void aim() const {
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
        glViewport(0, 0, size_.x, size_.y);
        glDisable(GL_SCISSOR_TEST);
        glDisable(GL_DEPTH_TEST);
    }

    [[nodiscard]] const gl::Texture& texture() const { return texture_; }
    [[nodiscard]] glm::ivec2 size() const { return size_; }

private:
    GLenum format_;
    gl::Texture texture_;
    gl::Framebuffer framebuffer_;
    glm::ivec2 size_{};
};

}  // namespace voxwright
