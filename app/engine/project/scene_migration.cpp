#include "app/engine/project/scene_migration.hpp"

#include <algorithm>

#include "classify/steps.hpp"
#include "filters/editing/retouch.hpp"

namespace voxwright {

namespace {

std::uint32_t former_background_class(const Project& project, const std::optional<Model>& model) {
    if (model) return model->background;
    for (const StackEntry& entry : project.stack) {
        if (!entry.enabled || !is_classifier(entry.invocation) || learns_from_strokes(entry.invocation)) continue;
        try {
            return model_of(entry.invocation).background;
        } catch (const Error&) {
            break;  // the step itself tells of a damaged model
        }
    }
    if (const std::uint32_t named = background_among(project.classes); named != 0) return named;
    return project.strokes.empty() ? 0 : std::ranges::min(project.strokes, {}, &Stroke::label)->label;
}

/// Keyframes list the steps that are switched on, by their places.
void follow_added_steps(Keyframes& keyframes, const Migration& migration) {
    for (Keyframe& keyframe : keyframes) {
        for (std::size_t i = 0, place = 0; i < migration.entries.size() && place < keyframe.steps.size(); ++i) {
            const auto& [invocation, enabled] = migration.entries[i];
            if (!enabled) continue;
            if (migration.is_added[i])
                keyframe.steps.insert(keyframe.steps.begin() + static_cast<std::ptrdiff_t>(place),
                                      {invocation.step().name});
            ++place;
        }
    }
}

}  // namespace

void take_touch_ups(Project& project, const Painted& touch_ups, const Index3& size) {
    const auto takes_them = [](const StackEntry& entry) {
        return applies_edits(entry.invocation) && entry.invocation.value("edits").index() == 0;
    };
    if (!touch_ups.empty() && std::ranges::none_of(project.stack, takes_them))
        project.stack.push_back({static_cast<StepId>(project.stack.size()) + 1, Invocation(retouch_step), false});
    for (StackEntry& entry : project.stack) {
        if (takes_them(entry))
            entry.invocation = with_edits(entry.invocation,
                                          edits_of_touch_ups(size, touch_ups, project.classes, project.painted_time));
    }
}

Migration migrate_project(Project& project, std::optional<Model>& model, const FormerVolume& volume) {
    project.set_background(former_background_class(project, model));
    FormerVolume learned{.background = project.background()};
    for (const LabelName& own : project.classes) learned.labels.push_back(own.label);
    for (const auto& stroke : project.strokes) {
        if (std::ranges::count(learned.labels, stroke->label) == 0) learned.labels.push_back(stroke->label);
    }

    Migration migration = migrate_steps(project.entries(), volume, learned);
    project.shown = std::ranges::lower_bound(migration.origins, project.shown) - migration.origins.begin();
    project.stack.clear();
    for (const auto& [invocation, enabled] : migration.entries)
        project.stack.push_back({static_cast<StepId>(project.stack.size()) + 1, invocation, enabled});
    follow_added_steps(project.keyframes, migration);

    // Its strokes lie on a grid that has moved.
    const auto resamples = [](const Invocation& step) { return step.find<Length>("spacing") != nullptr; };
    if (std::ranges::any_of(project.steps_before_learning(), resamples)) model.reset();
    return migration;
}

}  // namespace voxwright
