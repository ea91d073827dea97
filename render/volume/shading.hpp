#pragma once

#include <map>

#include "render/volume/empty_space.hpp"
#include "render/volume/rays.hpp"
#include "render/volume/transfer_table.hpp"

namespace voxwright {

/// What slicing and ray casting share: the classification and lighting shaders, and their inputs.
class Shading {
public:
    /// The layers must not be empty, and must not change while the shot is drawn.
    void prepare(const LayerTextures& textures, const Shot& shot);
    [[nodiscard]] const Shot& shot() const { return shot_; }
    [[nodiscard]] const Layers& layers() const { return textures_->layers(); }

    /// Builds a program from the shared files followed by `own`, which ends in a compute shader, or in a fragment
    /// shader for slicing.vert.
    const gl::Program& program(const gl::Program::Files& own, bool is_light_pass = false);
    /// Also makes it the current program.
    void bind(const gl::Program& program, const Rays& rays, const Pass& pass) const;

private:
    [[nodiscard]] std::vector<ValueRange> visible_values() const;

    const LayerTextures* textures_ = nullptr;
    Shot shot_;
    TransferTable table_;
    EmptySpace empty_space_;
    std::map<std::string, gl::Program> programs_;
};

}  // namespace voxwright
