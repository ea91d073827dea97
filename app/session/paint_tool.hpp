#pragma once

#include "app/session/brush.hpp"
#include "app/session/preview.hpp"
#include "app/session/project_editor.hpp"

namespace voxwright {

/// Paints strokes, which train a classifier, or touch-ups, which edit frozen labels. It adds the steps that take them.
class PaintTool {
public:
    PaintTool(ProjectEditor& project, const OpenScan& scan, const Preview& preview, Notices& notices)
        : project_(project), scan_(scan), preview_(preview), notices_(notices) {}

    /// The arguments are those of `Brush`.
    void begin_stroke(const std::optional<Vector3>& normal, double radius, std::uint8_t label);
    void extend_stroke(const std::function<void(Brush&)>& move);
    /// Adds the stroke to the project, and selects the step that takes it.
    void end_stroke();
    /// While the result is frozen, this clears the touch-ups instead.
    void clear_strokes();
    /// They include the one that is being painted.
    [[nodiscard]] Strokes visible_strokes() const;
    /// Adds a step after the selected one that takes all painting from now on, or removes it.
    void freeze(bool freezes);

    /// Adds it, or changes the class with its label.
    void set_class(const LabelName& name);
    /// The class that yields 0, or 0 for none.
    void set_background(std::uint32_t label);

    /// They are painted over the existing strokes.
    void add_strokes(const Strokes& strokes, const std::vector<LabelName>& classes);
    /// Shows imported labels over the scan, frozen.
    void add_segmentation(const std::string& id, const Segmentation& segmentation,
                          const std::vector<LabelName>& classes);
    /// The model replaces any other model, or the one that the strokes train.
    void use_model(const TextFile& model);

    /// Drops the stroke that is being painted. Emits nothing.
    void reset() { brush_.reset(); }

    /// The stroke that is being painted has grown or ended.
    Event<> stroke_changed;

private:
    /// Says so if what is painted lies on another time point.
    bool refuses_time_point();
    void commit(const std::shared_ptr<const Stroke>& stroke);
    /// Makes sure that a step learns from the strokes, and that it leads to what is shown.
    StackEntry& show_learner(Project& project);
    void add_touch_up_step(Project& project);
    /// Whether the shown labels come from a model that the user has chosen, which strokes should not replace.
    [[nodiscard]] bool shows_chosen_model() const;

    ProjectEditor& project_;
    const OpenScan& scan_;
    const Preview& preview_;
    Notices& notices_;
    std::optional<Brush> brush_;
};

}  // namespace voxwright
