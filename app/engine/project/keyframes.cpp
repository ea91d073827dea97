#include "app/engine/project/keyframes.hpp"

#include <algorithm>
#include <cmath>

#include "render/blending.hpp"

namespace voxwright {

namespace {

struct Stretch {
    const Keyframe& from;
    const Keyframe& to;
    double share;
};

Stretch stretch_at(const Keyframes& keyframes, double seconds) {
    const auto next = std::ranges::upper_bound(keyframes, seconds, {}, &Keyframe::seconds);
    if (next == keyframes.begin()) return {*next, *next, 0};
    const Keyframe& from = *(next - 1);
    if (next == keyframes.end()) return {from, from, 0};
    return {from, *next, (seconds - from.seconds) / (next->seconds - from.seconds)};
}

/// What cannot be blended keeps its first value.
Value blended(const Parameter& parameter, const Value& from, const Value& to, double share) {
    const auto* interval_type = std::get_if<IntervalType>(&parameter.type);
    const bool is_whole =
        std::holds_alternative<CountType>(parameter.type) || (interval_type != nullptr && interval_type->axis);
    const auto number = [&](double first, double second) {
        return is_whole ? std::round(std::lerp(first, second, share)) : std::lerp(first, second, share);
    };
    const auto end = [&](std::optional<double> first, std::optional<double> second) {
        return first && second ? number(*first, *second) : first;
    };
    if (from.index() != to.index()) return from;
    if (const auto* first = std::get_if<double>(&from)) return number(*first, std::get<double>(to));
    if (const auto* first = std::get_if<Interval>(&from))
        return Interval{end(first->low, std::get<Interval>(to).low), end(first->high, std::get<Interval>(to).high)};
    const auto* first = std::get_if<Length>(&from);
    if (first == nullptr || first->unit != std::get<Length>(to).unit) return from;
    Length length = *first;
    for (int axis = 0; axis < 3; ++axis)
        length.amounts[axis] = number(first->amounts[axis], std::get<Length>(to).amounts[axis]);
    return length;
}

bool is_numeric(const Value& value) {
    return std::holds_alternative<double>(value) || std::holds_alternative<Length>(value) ||
           std::holds_alternative<Interval>(value);
}

std::optional<Value> value_in(const Keyframe& keyframe, std::size_t index, const Step& step,
                              const Parameter& parameter) {
    if (index >= keyframe.steps.size() || keyframe.steps[index].step != step.name) return std::nullopt;
    const auto& values = keyframe.steps[index].values;
    const auto found = values.find(parameter.name);
    return found != values.end() ? std::optional(parameter.parse(found->second)) : std::nullopt;
}

}  // namespace

Keyframe Keyframe::of(double seconds, const View& view, const Recipe& recipe) {
    Keyframe keyframe{seconds, view.camera, view.look, view.rendering.clipping, view.scan_opacity};
    for (const Invocation& invocation : recipe) {
        StepValues& own = keyframe.steps.emplace_back(StepValues{invocation.step().name});
        for (const Parameter& parameter : invocation.step().parameters) {
            if (is_numeric(invocation.value(parameter.name)))
                own.values[parameter.name] = text_of(invocation.value(parameter.name));
        }
    }
    return keyframe;
}

View view_at(const Keyframes& keyframes, double seconds, View view) {
    std::vector<TimedCamera> cameras;
    for (const Keyframe& keyframe : keyframes) cameras.push_back({keyframe.seconds, keyframe.camera});
    view.camera = camera_at(cameras, seconds);
    const auto [from, to, share] = stretch_at(keyframes, seconds);
    view.look = from.look;
    view.look.transfer = blended(from.look.transfer, to.look.transfer, share);
    view.look.window = {std::lerp(from.look.window.low, to.look.window.low, share),
                        std::lerp(from.look.window.high, to.look.window.high, share)};
    if (from.look.iso || to.look.iso) view.look.iso = std::lerp(from.look.iso_value(), to.look.iso_value(), share);
    view.rendering.clipping = blended(from.clipping, to.clipping, share);
    view.scan_opacity = std::lerp(from.scan_opacity, to.scan_opacity, share);
    return view;
}

Recipe recipe_at(const Keyframes& keyframes, double seconds, Recipe recipe) {
    const auto [from, to, share] = stretch_at(keyframes, seconds);
    for (std::size_t i = 0; i < recipe.size(); ++i) {
        const Step& step = recipe[i].step();
        for (const Parameter& parameter : step.parameters) {
            if (const auto first = value_in(from, i, step, parameter))
                recipe[i].set(parameter.name,
                              blended(parameter, *first, value_in(to, i, step, parameter).value_or(*first), share));
        }
    }
    return recipe;
}

}  // namespace voxwright
