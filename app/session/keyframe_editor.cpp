#include "app/session/keyframe_editor.hpp"

#include <algorithm>

namespace voxwright {

void KeyframeEditor::add(double seconds) {
    change([&](Keyframes& keyframes) {
        keyframes.insert(keyframes.begin(), Keyframe::of(seconds, view_.current(), project_.current().recipe()));
    });
}

void KeyframeEditor::change(const std::function<void(Keyframes&)>& change) {
    project_.edit([&](Project& project) {
        Keyframes& keyframes = project.keyframes;
        change(keyframes);
        std::ranges::stable_sort(keyframes, {}, &Keyframe::seconds);
        keyframes.erase(std::ranges::unique(keyframes, {}, &Keyframe::seconds).begin(), keyframes.end());
    });
}

void KeyframeEditor::go_to_time(double seconds) {
    if (project_.current().keyframes.empty()) return;
    const TransferFunction before = view_.current().look.transfer;
    view_.replace(view_at(project_.current().keyframes, seconds, view_.current()));
    project_.edit(
        [&](Project& project) {
            project.set_recipe(recipe_at(project.keyframes, seconds, project.recipe()));
            if (const TransferFunction& transfer = view_.current().look.transfer; transfer != before)
                project.transfers[quantity_of(preview_.outcome().layers)] = transfer;
        },
        "time");
}

}  // namespace voxwright
