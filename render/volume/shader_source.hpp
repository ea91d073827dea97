#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "render/gl/objects.hpp"

namespace voxwright {

/// Puts together the shaders that draw some layers. GLSL has no templates, so for several layers the files that sample,
/// classify and light one are included once for each, with a suffix on their names. A single layer pays nothing for
/// that.
class ShaderSource {
public:
    /// Macros that are 0 or 1.
    using Switches = std::vector<std::pair<std::string_view, bool>>;

    /// `own` follows the shared files, and ends in a compute shader, or in a fragment shader for slicing.vert.
    ShaderSource(const Switches& shared, const std::vector<Switches>& layers, bool is_projection,
                 gl::Program::Files own);

    /// Differs whenever the program does.
    [[nodiscard]] std::string key() const;
    [[nodiscard]] gl::Program build() const;

    /// Where the program holds the uniforms and samplers of one among `count` layers.
    static gl::Instance instance(const gl::Program& program, std::size_t layer, std::size_t count);

private:
    std::string definitions_;
    /// The definitions for each layer.
    std::vector<std::string> layers_;
    /// Undoes those of any layer.
    std::string undefinitions_;
    bool is_projection_;
    gl::Program::Files own_;
};

}  // namespace voxwright
