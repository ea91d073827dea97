#include "app/session/paint_tool.hpp"

#include <algorithm>

#include "app/session/stack_editor.hpp"
#include "app/session/step_roles.hpp"
#include "classify/steps.hpp"

namespace voxwright {

namespace {

PaintRole role_of_entry(const StackEntry& entry) {
    return paint_role_of(entry.invocation);
}

void show_at_least(Project& project, std::vector<StackEntry>::iterator entry) {
    project.shown = std::max<std::size_t>(project.shown, entry - project.stack.begin() + 1);
}

}  // namespace

PaintTool::PaintTool(ProjectEditor& project, const OpenScan& scan, Preview& preview, Notices& notices,
                     SegmentEditor& edits)
    : project_(project),
      scan_(scan),
      preview_(preview),
      notices_(notices),
      edits_(edits),
      on_slices_(preview.early_slices_changed.connect([this] { settling_.reset(); })),
      on_outcome_(preview.outcome_changed.connect([this] { settling_.reset(); })) {}

void PaintTool::reset() {
    brush_.reset();
    edit_.reset();
    settling_.reset();
}

bool PaintTool::refuses_time_point() {
    const Project& project = project_.current();
    if (project.strokes.empty() || project.time == project.painted_time) return false;
    notices_.warn(fmt::format("Your strokes lie on time point {}. Go back there to paint more, or clear them.",
                              project.painted_time));
    return true;
}

void PaintTool::begin_stroke(const std::optional<Vector3>& normal, double radius, std::uint32_t label) {
    if (edits_.is_editing())
        return begin_edit(normal, radius,
                          {.action = label != 0 ? Edit::Action::add : Edit::Action::erase, .label = label});
    edit_.reset();
    if (scan_.is_open() && label < palette_size && !refuses_time_point())
        brush_.emplace(preview_.grid(), normal, radius, label);
}

void PaintTool::begin_edit(const std::optional<Vector3>& normal, double radius, const Edit& edit) {
    if (!scan_.is_open()) return;
    edit_ = edit;
    // A path that paints no segment is drawn in a colour that none has.
    brush_.emplace(preview_.grid(), normal, radius,
                   edit.action == Edit::Action::add && edit.label < palette_size ? edit.label : palette_size - 1);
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
    if (stroke->voxels.empty()) return;
    if (edit_) {
        Edit edit = *edit_;
        edit.shape = shape::Brush{flatten({stroke}, preview_.grid().size)};
        const Project before = project_.current();
        edits_.apply(std::move(edit));
        if (project_.current() != before) settling_ = stroke;
        return;
    }
    if ((stroke->label == 0 && project_.current().strokes.empty()) || refuses_time_point()) return;
    project_.edit([&](Project& project) {
        project.painted_time = project.time;
        project.strokes.push_back(stroke);
        show_learner(project);
    });
}

void PaintTool::clear_strokes() {
    project_.edit([](Project& project) { project.strokes.clear(); });
}

Strokes PaintTool::visible_strokes() const {
    const Project& project = project_.current();
    Strokes strokes = edits_.is_editing() || project.time != project.painted_time ? Strokes() : project.strokes;
    if (settling_) strokes.push_back(settling_);
    if (brush_) strokes.push_back(brush_->stroke());
    return strokes;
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
        project.adopt_classes(classes);
        project.segmentations.insert_or_assign(id, segmentation);
        project_.insert_after_shown(project, new_label_file_step(id));
        project_.insert_after_shown(project, new_edit_step(classes));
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
    // Edited labels would hide what the strokes give.
    const auto editor =
        std::ranges::find(learner, stack_position(project, project.shown), PaintRole::editor, role_of_entry);
    project.shown = editor - project.stack.begin();
    return *learner;
}

}  // namespace voxwright
