#include "app/session/paint_tool.hpp"

#include <algorithm>

#include "app/session/stack_editor.hpp"
#include "app/session/step_roles.hpp"
#include "classify/steps.hpp"
#include "core/io/nrrd/segments.hpp"

namespace voxwright {

namespace {

PaintRole role_of_entry(const StackEntry& entry) {
    return paint_role_of(entry.invocation);
}

void unfreeze(Project& project) {
    project.shown -=
        std::ranges::count(std::span(project.stack).first(project.shown), PaintRole::touch_up, role_of_entry);
    std::erase_if(project.stack, [](const StackEntry& entry) { return role_of_entry(entry) == PaintRole::touch_up; });
}

void show_at_least(Project& project, std::vector<StackEntry>::iterator entry) {
    project.shown = std::max<std::size_t>(project.shown, entry - project.stack.begin() + 1);
}

}  // namespace

bool PaintTool::refuses_time_point() {
    const Project& project = project_.current();
    if (!project.is_painted() || project.time == project.painted_time) return false;
    notices_.warn(fmt::format("Your strokes lie on time point {}. Go back there to paint more, or clear them.",
                              project.painted_time));
    return true;
}

void PaintTool::begin_stroke(const std::optional<Vector3>& normal, double radius, std::uint8_t label) {
    if (scan_.is_open() && !refuses_time_point()) brush_.emplace(preview_.grid(), normal, radius, label);
}

void PaintTool::extend_stroke(const std::function<void(Brush&)>& move) {
    if (brush_) move(*brush_);
    stroke_changed();
}

void PaintTool::end_stroke() {
    if (!brush_) return;
    const auto stroke = brush_->stroke();
    brush_.reset();
    commit(stroke);
    stroke_changed();
}

void PaintTool::commit(const std::shared_ptr<const Stroke>& stroke) {
    const bool is_frozen = project_.current().is_frozen();
    const bool corrects_model = !is_frozen && shows_chosen_model();
    const bool erases_nothing =
        stroke->label == 0 && project_.current().strokes.empty() && !is_frozen && !corrects_model;
    if (stroke->voxels.empty() || erases_nothing || refuses_time_point()) return;
    if (corrects_model)
        notices_.inform(
            "The labels come from a model, so the brush touches them up. To train anew, remove the model from the step "
            "Classify, and untick Freeze.");
    project_.edit([&](Project& project) {
        project.painted_time = project.time;
        if (corrects_model) add_touch_up_step(project);
        if (project.is_frozen()) {
            project.touch_ups.push_back(stroke);
            show_at_least(project, std::ranges::find(project.stack, PaintRole::touch_up, role_of_entry));
        } else {
            project.strokes.push_back(stroke);
            show_learner(project);
        }
    });
}

void PaintTool::clear_strokes() {
    project_.edit([](Project& project) { (project.is_frozen() ? project.touch_ups : project.strokes).clear(); });
}

Strokes PaintTool::visible_strokes() const {
    const Project& project = project_.current();
    Strokes strokes = project.is_frozen() || project.time != project.painted_time ? Strokes() : project.strokes;
    if (!brush_) return strokes;
    strokes.push_back(brush_->stroke());
    if (project.is_frozen() && strokes.back()->label == 0) {
        // No strokes are visible that the eraser could remove, so its path is drawn in a colour that no class has.
        Stroke trace = *strokes.back();
        trace.label = palette_size - 1;
        strokes.back() = std::make_shared<Stroke>(std::move(trace));
    }
    return strokes;
}

void PaintTool::freeze(bool freezes) {
    if (freezes && !preview_.outcome().layers.labels) return notices_.warn("There are no labels to freeze yet.");
    project_.edit([&](Project& project) { freezes ? add_touch_up_step(project) : unfreeze(project); });
}

void PaintTool::set_class(const LabelName& name) {
    project_.edit([&](Project& project) { project.put_class(name); }, "class " + std::to_string(name.label));
}

void PaintTool::set_background(std::uint32_t label) {
    project_.edit([&](Project& project) { project.set_background(label); });
}

void PaintTool::add_strokes(const Strokes& strokes, const std::vector<LabelName>& classes) {
    if (refuses_time_point()) return;
    project_.edit([&](Project& project) {
        project.painted_time = project.time;
        unfreeze(project);
        project.adopt_classes(classes);
        for (const auto& stroke : strokes) {
            if (std::ranges::count(project.classes, stroke->label, &LabelName::label) == 0)
                project.put_class(usual_class(stroke->label));
            project.strokes.push_back(stroke);
        }
        show_learner(project);
    });
}

void PaintTool::add_segmentation(const std::string& id, const Segmentation& segmentation,
                                 const std::vector<LabelName>& classes) {
    project_.edit([&](Project& project) {
        unfreeze(project);
        project.adopt_classes(classes);
        project.segmentations.insert_or_assign(id, segmentation);
        project_.insert_after_shown(project, new_label_file_step(id));
        project_.insert_after_shown(project, new_touch_up_step());
    });
}

void PaintTool::use_model(const TextFile& model) {
    if (!scan_.is_open()) return;
    project_.edit([&](Project& project) {
        Invocation& classifier = show_learner(project).invocation;
        set_model(classifier, model);
        project.adopt_classes_of(classifier);
    });
}

StackEntry& PaintTool::show_learner(Project& project) {
    auto learner = std::ranges::find(project.stack, PaintRole::learner, role_of_entry);
    if (learner == project.stack.end()) {
        // The strokes replace a model.
        learner = std::ranges::find(project.stack, PaintRole::fixed_model, role_of_entry);
        if (learner != project.stack.end()) set_model(learner->invocation, {});
    }
    if (learner == project.stack.end()) {
        learner = project.stack.insert(stack_position(project, entries_before_segmentation(project, scan_.header())),
                                       project_.new_entry(new_learner_step()));
        project.shown = 0;
    }
    learner->enabled = true;
    show_at_least(project, learner);
    return *learner;
}

void PaintTool::add_touch_up_step(Project& project) {
    unfreeze(project);
    const Header& header = preview_.outcome().layers.labels->header;
    project.adopt_classes(header.names.empty() ? std::vector{name_of_label(header, 1)} : header.names);
    project_.insert_after_shown(project, new_touch_up_step());
}

bool PaintTool::shows_chosen_model() const {
    const Recipe recipe = project_.current().recipe();
    const auto has = [&](PaintRole role) { return std::ranges::count(recipe, role, paint_role_of) > 0; };
    // On a subvolume, the model was not chosen: it came from the strokes on the previous subvolume.
    return !scan_.whole() && preview_.outcome().layers.labels && has(PaintRole::fixed_model) &&
           !has(PaintRole::learner);
}

}  // namespace voxwright
