#include "app/engine/preview/animation.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/error.hpp"
#include "core/io/picture/movie.hpp"
#include "core/io/picture/png.hpp"
#include "core/text.hpp"

namespace voxwright {

namespace {

double frame_count(const Animation& animation) {
    if (animation.turntable_frames > 0) return animation.turntable_frames;
    return animation.keyframes.empty()
               ? 1
               : std::round((animation.keyframes.back().seconds - animation.keyframes.front().seconds) *
                            animation.frames_per_second) +
                     1;
}

void turn(Camera& camera, double angle) {
    // Seen from straight above, the volume would only spin within the picture.
    const bool looks_along_pole = std::abs(dot(camera.back, camera.upright())) > 0.99;
    looks_along_pole ? camera.orbit(angle, 0) : camera.orbit_upright(angle, 0);
}

}  // namespace

void Animation::check(const Path& path) const {
    const auto refusal = [&](std::string_view cause) {
        return UsageError("Cannot write '{}': {}.", path.string(), cause);
    };
    const bool is_mp4 = is_mp4_name(path);
    if (!is_mp4 && lower_case(path.extension().string()) != ".png")
        throw refusal("the name must end in .png, or for a movie in .mp4");
    if (is_mp4 && !is_movie()) throw refusal("a movie needs a turntable or keyframes");
    if (is_mp4 && figure.is_transparent) throw refusal("MP4 cannot be transparent, but numbered PNG files can");
    if (std::min(figure.width, figure.height) < 1 ||
        std::max(figure.width, figure.height) > FigureOptions::largest_side)
        throw refusal(fmt::format("each side must be from 1 to {} pixels", FigureOptions::largest_side));
    if (frame_count(*this) > most_frames) throw refusal(fmt::format("a movie may have {} frames at most", most_frames));
}

std::vector<Path> Animation::files(const Path& path) const {
    check(path);
    if (!is_movie() || is_mp4_name(path)) return {path};
    std::vector<Path> frames(static_cast<std::size_t>(frame_count(*this)));
    for (int frame = 0; Path & own : frames) own = frame_path(path, frame++);
    return frames;
}

LayerSource evaluated_layers(PreviewBuilder& preview, Request request, std::optional<Plane> slice,
                             const Progress& progress) {
    request.compares = false;
    return [&preview, request, slice, progress](const Recipe& recipe) mutable {
        request.project.set_recipe(recipe);
        const Outcome outcome = preview.evaluate(request, {.should_stop = progress.should_stop});
        if (!outcome.steps.empty() && outcome.steps.back().failed) throw Error("{}", outcome.steps.back().notes.back());
        return slice && outcome.layers.is_reduced()
                   ? outcome.slices.at(SliceAxes(outcome.layers.grid(), *slice).through)
                   : outcome.layers;
    };
}

void write_animation(const Path& path, const Animation& animation, Figure& figure, const View& view,
                     const Recipe& recipe, const LayerSource& layers_for, const Progress& progress) {
    animation.check(path);
    if (!animation.is_movie()) {
        AtomicFile file(path);
        figure.show(layers_for(recipe));
        file.write(encode_png(figure.draw(view, animation.figure, progress)));
        file.commit();
        return;
    }
    const auto movie = create_movie(path, animation.figure.width, animation.figure.height, animation.frames_per_second);
    const auto frames = static_cast<int>(frame_count(animation));
    std::optional<Recipe> shown;
    for (int frame = 0; frame < frames; ++frame) {
        View own = view;
        Recipe steps = recipe;
        if (const Keyframes& keyframes = animation.keyframes; !keyframes.empty()) {
            const double seconds =
                std::lerp(keyframes.front().seconds, keyframes.back().seconds, frame / std::max(frames - 1.0, 1.0));
            own = view_at(keyframes, seconds, view);
            steps = recipe_at(keyframes, seconds, recipe);
        }
        if (animation.turntable_frames > 0) turn(own.camera, 2 * std::numbers::pi * frame / frames);
        if (std::exchange(shown, steps) != steps) figure.show(layers_for(steps));
        movie->write(figure.draw(own, animation.figure, progress.share(frame, frames)));
    }
    movie->finish();
}

}  // namespace voxwright
