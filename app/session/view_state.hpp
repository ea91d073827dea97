#pragma once

#include "app/engine/preview/animation.hpp"
#include "app/session/preview.hpp"
#include "app/session/preview_options.hpp"
#include "app/session/project_editor.hpp"
#include "render/viewport.hpp"

namespace voxwright {

/// How the preview is shown: the camera, the slices, the size of figures, and a look for each quantity.
class ViewState {
public:
    ViewState(ProjectEditor& project, const Preview& preview, PreviewOptions& options, Notices& notices);

    [[nodiscard]] const View& current() const { return view_; }
    [[nodiscard]] SliceChoice slices() const { return {view_.cursor, view_.slab_thickness}; }
    /// All that the viewport draws.
    [[nodiscard]] Display display() const;

    /// Changes of the transfer function go into the project, and are undone together until the gesture ends.
    void change(const std::function<void(View&)>& change);
    /// Leaves the project as it is.
    void replace(View view);

    /// The layer that the controls of the look act on. Null stands for the result of the steps.
    [[nodiscard]] const ProjectLayer* selected_layer() const { return project_.current().find_layer(selected_layer_); }
    /// Empty for the result of the steps.
    void select_layer(const std::string& name);
    /// These are all of that layer.
    [[nodiscard]] Layers selected_voxels() const;
    [[nodiscard]] LayerStyle style() const;
    [[nodiscard]] const Look& look() const;
    void change_style(const std::function<void(LayerStyle&)>& change);
    void change_look(const std::function<void(Look&)>& change);
    /// The transfer function takes its colours too, unless the user has coloured it.
    void set_colour_map(ColourMap map);
    void apply_preset(const Preset& preset);

    [[nodiscard]] const AnimationSettings& animation_settings() const { return animation_settings_; }
    void set_animation_settings(const AnimationSettings& settings);

    /// Which view is the large one. It stays when another scan is opened.
    [[nodiscard]] Arrangement arrangement() const { return arrangement_; }
    void set_arrangement(Arrangement arrangement);

    // These emit nothing.
    /// Picks the look and the framing for an outcome that is about to replace the preview's.
    void prepare_for(const Outcome& next);
    /// The default view of a newly opened scan, whose outcome the preview already holds.
    void reset(const Grid& grid);
    /// After `reset`, for a scene. A transfer function other than the automatic one is put into `project`.
    void restore(const View& view, const AnimationSettings& settings, Project& project);
    /// After `reset`, for another subvolume of the same scan.
    void carry_over(const View& before, bool keeps_look);

    Event<> changed;
    /// The preview is out of date, since it holds only the visible slices at full resolution.
    Event<> invalidated;

private:
    [[nodiscard]] std::string quantity() const { return quantity_of(preview_.outcome().layers); }
    [[nodiscard]] const TransferFunction& transfer_for(const std::string& quantity) const;
    [[nodiscard]] Exhibit exhibit_of(const Layers& layers) const;

    ProjectEditor& project_;
    const Preview& preview_;
    const PreviewOptions& options_;
    Notices& notices_;
    View view_;
    std::string selected_layer_;
    AnimationSettings animation_settings_;
    Arrangement arrangement_ = Arrangement::volume;
    /// The looks of other quantities, for when they are shown again.
    std::map<std::string, Look> other_looks_;
    /// The look that the present quantity began with. Until the user changes it, it follows the range of the values.
    Look automatic_look_;
    Subscription on_project_, on_options_;
};

}  // namespace voxwright
