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
    /// With more than none, it plays through so many time points: one for each frame, or evenly over a turn or the
    /// keyframes.
    std::int64_t times = 0;

    [[nodiscard]] bool is_movie() const { return times > 0 || turntable_frames > 0 || !keyframes.empty(); }
    /// Throws a `UsageError` unless it can be written under this name.
    void check(const Path& path) const;
    /// The files that it becomes under this name.
    [[nodiscard]] std::vector<Path> files(const Path& path) const;
};

/// Gives what a frame shows, with these values in the steps, and at that time point if there is one.
using ContentSource = std::function<Content(const Recipe&, std::optional<std::int64_t> time)>;

/// For a request. It throws if a step or a visible layer fails. `slice` is the one plane of voxels that is drawn, if
/// any.
ContentSource evaluated_content(PreviewBuilder& preview, Request request, std::optional<Plane> slice,
                                const Progress& progress);

/// `content_for` is asked at the start, and again whenever the recipe or the time point changes.
void write_animation(const Path& path, const Animation& animation, Figure& figure, const View& view,
                     const Recipe& recipe, const ContentSource& content_for, const Progress& progress);

}  // namespace voxwright
