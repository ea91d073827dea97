#pragma once

#include "render/gl/objects.hpp"
#include "render/transfer_function.hpp"

namespace voxwright {

/// Pre-integrated classification: a lookup table holds the mean of the transfer function between the values of two
/// consecutive samples. No peak of the function, however narrow, can be missed between samples.
class TransferTable {
public:
    static constexpr int side = 512;

    void fill(const TransferFunction& transfer);
    /// The values that the table spans.
    [[nodiscard]] const ValueRange& range() const { return range_; }
    /// Sets the uniforms of classification.glsl that depend on the transfer function.
    void bind(const gl::Instance& instance, const TransferFunction& transfer) const;

private:
    gl::Texture table_ = gl::make_texture(GL_RGBA16F, glm::ivec2(side), GL_LINEAR);
    std::vector<TransferPoint> points_;
    ValueRange range_;
};

}  // namespace voxwright
