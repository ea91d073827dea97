#include "app/document/work.hpp"

#include <algorithm>

#include "classify/retouch.hpp"
#include "classify/steps.hpp"

namespace voxwright {

LabelName usual_class(std::uint32_t label) {
    return {label, label == 1 ? "Background" : "Class " + std::to_string(label), label_colour(label), label == 1};
}

void Work::put_class(const LabelName& name) {
    if (name.label == 0 || name.label >= palette_size) return;
    auto place = std::ranges::lower_bound(classes, name.label, {}, &LabelName::label);
    const bool is_new = place == classes.end() || place->label != name.label;
    const bool is_background = is_new ? name.is_background && background() == 0 : place->is_background;
    if (is_new) place = classes.emplace(place);
    *place = {name.label, name.name, name.colour, is_background};
}

std::uint32_t Work::background() const {
    const auto found = std::ranges::find(classes, true, &LabelName::is_background);
    return found != classes.end() ? found->label : 0;
}

void Work::set_background(std::uint32_t label) {
    if (std::ranges::count(classes, label, &LabelName::label) == 0)
        put_class({label, "Background", label_colour(label)});
    for (LabelName& own : classes) own.is_background = own.label == label;
}

void Work::adopt_classes(const std::vector<LabelName>& names) {
    const bool is_painted = !strokes.empty() || !touch_ups.empty();
    if (!is_painted && !names.empty() && names.front().label < palette_size) classes.clear();
    for (const LabelName& name : names) {
        if (std::ranges::count(classes, name.label, &LabelName::label) == 0) put_class(name);
    }
}

void Work::adopt_classes_of(const Invocation& invocation) {
    if (!is_classifier(invocation) || learns_from_strokes(invocation)) return;
    try {
        const Model model = model_of(invocation);
        adopt_classes(model.names);
        if (strokes.empty()) set_background(model.background);
    } catch (const Error&) {
        // The step itself tells of a damaged model.
    }
}

std::vector<RecipeEntry> Work::entries() const {
    std::vector<RecipeEntry> all;
    all.reserve(stack.size());
    for (const StackEntry& entry : stack) all.push_back({entry.invocation, entry.enabled});
    return all;
}

Recipe Work::recipe() const {
    Recipe recipe;
    for (const StackEntry& entry : std::span(stack).first(shown)) {
        if (entry.enabled) recipe.push_back(entry.invocation);
    }
    return recipe;
}

void Work::set_recipe(const Recipe& recipe) {
    auto next = recipe.begin();
    for (StackEntry& entry : std::span(stack).first(shown)) {
        if (entry.enabled) entry.invocation = *next++;
    }
}

Recipe Work::steps_before_learning() const {
    Recipe before;
    for (const StackEntry& entry : stack) {
        if (entry.enabled && learns_from_strokes(entry.invocation)) break;
        if (entry.enabled) before.push_back(entry.invocation);
    }
    return before;
}

void Work::keep_model(const Model& model) {
    kept = std::make_shared<KeptModel>(KeptModel{model, strokes, background(), steps_before_learning()});
}

const Model* Work::kept_model() const {
    return kept && kept->strokes == strokes && kept->background == background() &&
                   kept->before == steps_before_learning()
               ? &kept->model
               : nullptr;
}

bool Work::is_frozen() const {
    return std::ranges::any_of(
        stack, [](const StackEntry& entry) { return entry.enabled && takes_touch_ups(entry.invocation); });
}

Invocation Work::touched_up(const Invocation& invocation, const Index3& size) const {
    return takes_touch_ups(invocation)
               ? with_touch_ups(invocation, {size, flatten_with_erased(touch_ups, size), classes})
               : invocation;
}

void History::record(Work work, std::string gesture) {
    if (work == present_) return;
    if (gesture.empty() || gesture != gesture_) past_.push_back(present_);
    present_ = std::move(work);
    gesture_ = std::move(gesture);
    future_.clear();
}

void History::travel(std::vector<Work>& from, std::vector<Work>& to) {
    if (from.empty()) return;
    end_gesture();
    to.push_back(std::exchange(present_, std::move(from.back())));
    from.pop_back();
}

}  // namespace voxwright
