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
               ? static_cast<double>(std::max<std::int64_t>(animation.times, 1))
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
    if (is_mp4 && !is_movie()) throw refusal("a movie needs a turntable, keyframes or time points");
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

ContentSource evaluated_content(PreviewBuilder& preview, Request request, std::optional<Plane> slice,
                                const Progress& progress) {
    request.compares = false;
    return [&preview, request, slice, progress](const Recipe& recipe, std::optional<std::int64_t> time) mutable {
        request.project.set_recipe(recipe);
        if (time) request.project.time = *time;
        const Outcome outcome = preview.evaluate(request, {.should_stop = progress.should_stop});
        if (!outcome.steps.empty() && outcome.steps.back().failed) throw Error("{}", outcome.steps.back().notes.back());
        for (const ProjectLayer& layer : request.project.layers) {
            const std::string& failure = outcome.fused.at(layer.name).failure;
            if (layer.style.is_visible && !failure.empty()) throw Error("{}", failure);
        }
        Content content = outcome.content(request.project);
        if (slice && outcome.layers.is_reduced() && !outcome.layers.header().resliced_from)
            content.layers = outcome.slices.at(SliceAxes(outcome.layers.grid(), *slice).through);
        return content;
    };
}

void write_animation(const Path& path, const Animation& animation, Figure& figure, const View& view,
                     const Recipe& recipe, const ContentSource& content_for, const Progress& progress) {
    animation.check(path);
    if (!animation.is_movie()) {
        AtomicFile file(path);
        figure.show(content_for(recipe, std::nullopt));
        file.write(encode_png(figure.draw(view, animation.figure, progress)));
        file.commit();
        return;
    }
    const auto movie = create_movie(path, animation.figure.width, animation.figure.height, animation.frames_per_second);
    const auto frames = static_cast<int>(frame_count(animation));
    std::optional<std::pair<Recipe, std::optional<std::int64_t>>> shown;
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
        const auto time = animation.times > 0 ? std::optional(frame * animation.times / frames) : std::nullopt;
        if (const std::pair wanted(steps, time); std::exchange(shown, wanted) != wanted)
            figure.show(content_for(steps, time));
        movie->write(figure.draw(own, animation.figure, progress.share(frame, frames)));
    }
    movie->finish();
}

}  // namespace voxwright
