#pragma once

#include "app/engine/preview/evaluator.hpp"
#include "core/io/files/files.hpp"
#include "render/figure.hpp"

namespace voxwright {

/// What the user has chosen for exports, which a scene keeps.
struct AnimationSettings {
    static constexpr int most_frames_per_second = 240;
    static constexpr int longest_seconds = 3600;

    int width = 1920;
    int height = 1080;
    bool is_transparent = false;
    int frames_per_second = 30;
    int turn_seconds = 6;

    bool operator==(const AnimationSettings&) const = default;
};

/// One picture, or many in a row.
struct Animation {
    static constexpr int most_frames = 100000;

    FigureOptions figure;
    /// With frames given, the camera goes once round the upright axis.
    int turntable_frames = 0;
    /// With any given, the film follows them.
    Keyframes keyframes;
    int frames_per_second = 30;

    [[nodiscard]] bool is_movie() const { return turntable_frames > 0 || !keyframes.empty(); }
    /// Throws a `UsageError` unless it can be written under this name.
    void check(const Path& path) const;
    /// The files that it becomes under this name.
    [[nodiscard]] std::vector<Path> files(const Path& path) const;
};

using LayerSource = std::function<Layers(const Recipe&)>;

/// Gives the scenes of a request, with other values in its steps. It throws if a step fails.
LayerSource evaluated_layers(Evaluator& evaluator, Request request, std::optional<Plane> slice,
                             const Progress& progress);

/// `layers_for` is asked at the start, and again whenever keyframes change the recipe.
void write_animation(const Path& path, const Animation& animation, Figure& figure, const View& view,
                     const Recipe& recipe, const LayerSource& layers_for, const Progress& progress);

}  // namespace voxwright
