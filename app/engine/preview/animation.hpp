#pragma once

#include "app/engine/preview/preview.hpp"
#include "core/io/files/files.hpp"
#include "render/figure.hpp"

namespace voxwright {

/// One picture, or many in a row.
struct Animation {
    static constexpr int most_frames = 100000;

    FigureOptions figure;
    /// With frames given, the camera goes once round the upright axis.
    int turntable_frames = 0;
    /// If there are any, the animation follows them.
    Keyframes keyframes;
    int frames_per_second = 30;

    [[nodiscard]] bool is_movie() const { return turntable_frames > 0 || !keyframes.empty(); }
    /// Throws a `UsageError` unless it can be written under this name.
    void check(const Path& path) const;
    /// The files that it becomes under this name.
    [[nodiscard]] std::vector<Path> files(const Path& path) const;
};

using LayerSource = std::function<Layers(const Recipe&)>;

/// Gives the layers of a request, with other values in its steps. It throws if a step fails.
LayerSource evaluated_layers(PreviewBuilder& preview, Request request, std::optional<Plane> slice,
                             const Progress& progress);

/// `layers_for` is asked at the start, and again whenever keyframes change the recipe.
void write_animation(const Path& path, const Animation& animation, Figure& figure, const View& view,
                     const Recipe& recipe, const LayerSource& layers_for, const Progress& progress);

}  // namespace voxwright
