#pragma once

#include "app/session/brush.hpp"
#include "app/session/preview.hpp"
#include "app/session/project_editor.hpp"
#include "app/session/segment_editor.hpp"

namespace voxwright {

/// Paints strokes, which train a classifier, and adds the step that takes them. While labels are edited, a stroke is an
/// edit.
class PaintTool {
public:
    PaintTool(ProjectEditor& project, const OpenScan& scan, Preview& preview, Notices& notices, SegmentEditor& edits);

    /// The arguments are those of `Brush`.
    void begin_stroke(const std::optional<Vector3>& normal, double radius, std::uint32_t label);
    /// The stroke will be the shape of this edit.
    void begin_edit(const std::optional<Vector3>& normal, double radius, const Edit& edit);
    void extend_stroke(const std::function<void(Brush&)>& move);
    /// Adds the stroke to the project, and selects the step that takes it.
    void end_stroke();

    void clear_strokes();
    /// They include the one that is being painted.
    [[nodiscard]] Strokes visible_strokes() const;

    /// Adds it, or changes the class with its label.
    void set_class(const LabelName& name);
    /// The class that yields 0, or 0 for none.
    void set_background(std::uint32_t label);

    /// They are painted over the existing strokes.
    void add_strokes(const Strokes& strokes, const std::vector<LabelName>& classes);
    /// Shows imported labels over the scan, ready to be edited.
    void add_segmentation(const std::string& id, const Segmentation& segmentation,
                          const std::vector<LabelName>& classes);
    /// The model replaces any other model, or the one that the strokes train.
    void use_model(const TextFile& model);

    /// Drops the stroke that is being painted. Emits nothing.
    void reset();

    /// The stroke that is being painted has grown or ended.
    Event<> stroke_changed;

private:
    /// Says so if what is painted lies on another time point.
    bool refuses_time_point();
    void commit(const std::shared_ptr<const Stroke>& stroke);
    /// Makes sure that a step learns from the strokes, and that it leads to what is shown.
    StackEntry& show_learner(Project& project);

    ProjectEditor& project_;
    const OpenScan& scan_;
    const Preview& preview_;
    Notices& notices_;
    SegmentEditor& edits_;
    std::optional<Brush> brush_;
    std::optional<Edit> edit_;
    /// The stroke of the last edit, which shows until its result does.
    std::shared_ptr<const Stroke> settling_;
    Subscription on_slices_, on_outcome_;
};

}  // namespace voxwright
