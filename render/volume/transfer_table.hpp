#pragma once

#include "render/gl/objects.hpp"
#include "render/transfer_function.hpp"

namespace voxwright {

/// A transfer function, pre-integrated: what a ray meets on average while the value runs from one sample to the next.
/// So no feature of the function, however narrow, slips between two samples.
class TransferTable {
public:
    static constexpr int side = 512;

    void fill(const TransferFunction& transfer);
    /// The values that the table spans.
    [[nodiscard]] const ValueRange& range() const { return range_; }
    /// Sets the uniforms of classification.glsl that the function decides.
    void bind(const gl::Program& program, const TransferFunction& transfer) const;

private:
    gl::Texture table_ = gl::make_texture(GL_RGBA16F, glm::ivec2(side), GL_LINEAR);
    std::vector<TransferPoint> points_;
    ValueRange range_;
};

}  // namespace voxwright
