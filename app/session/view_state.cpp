#include "app/session/view_state.hpp"

#include <tuple>
#include <utility>

#include <fmt/format.h>

namespace voxwright {

ViewState::ViewState(ProjectEditor& project, const Preview& preview, PreviewOptions& options, Notices& notices)
    : project_(project), preview_(preview), options_(options), notices_(notices) {
    // Undo restores the transfer function.
    on_project_ = project.invalidated.connect([this] {
        if (std::exchange(view_.look.transfer, transfer_for(quantity())) != transfer_for(quantity()) ||
            !selected_layer_.empty())
            changed();
    });
    on_options_ = options.invalidated.connect([this] {
        if (!options_.particle_style() && std::exchange(view_.selected_label, 0) != 0) changed();
    });
}

Display ViewState::display() const {
    const Outcome& outcome = preview_.outcome();
    const std::array<Layers, 3>& visible = preview_.slices();
    return {outcome.content(project_.current()),
            exhibit_of(outcome.before),
            {exhibit_of(visible[0]), exhibit_of(visible[1]), exhibit_of(visible[2])},
            outcome.slices_before,
            options_.requested_outputs().uncertainty ? preview_.diagnostics().uncertainty : Layers{}};
}

void ViewState::change(const std::function<void(View&)>& change) {
    const SliceChoice slices_before = slices();
    const TransferFunction transfer = view_.look.transfer;
    change(view_);
    if (view_.look.transfer != transfer)
        project_.restyle([&](Project& project) { project.transfers[quantity()] = view_.look.transfer; },
                         "transfer function");
    const Outcome& outcome = preview_.outcome();
    if (slices() != slices_before && (outcome.layers.is_reduced() || outcome.before.is_reduced())) invalidated();
    changed();
}

void ViewState::replace(View view) {
    view_ = std::move(view);
    changed();
}

void ViewState::select_layer(const std::string& name) {
    selected_layer_ = name;
    project_.end_gesture();
    changed();
}

Layers ViewState::selected_voxels() const {
    const Outcome& outcome = preview_.outcome();
    if (selected_layer() == nullptr) return outcome.layers;
    const auto staged = outcome.fused.find(selected_layer_);
    return staged != outcome.fused.end() ? staged->second.layers : Layers{};
}

LayerStyle ViewState::style() const {
    const ProjectLayer* layer = selected_layer();
    return layer != nullptr ? layer->style : LayerStyle{view_.look, view_.opacity, view_.is_visible};
}

const Look& ViewState::look() const {
    const ProjectLayer* layer = selected_layer();
    return layer != nullptr ? layer->style.look : view_.look;
}

void ViewState::change_style(const std::function<void(LayerStyle&)>& change) {
    LayerStyle own = style();
    change(own);
    if (selected_layer() == nullptr)
        return this->change([&](View& view) {
            std::tie(view.look, view.opacity, view.is_visible) = std::tie(own.look, own.opacity, own.is_visible);
        });
    project_.restyle([&](Project& project) { project.find_layer(selected_layer_)->style = own; }, "style of a layer");
    changed();
}

void ViewState::change_look(const std::function<void(Look&)>& change) {
    change_style([&](LayerStyle& own) { change(own.look); });
}

void ViewState::set_colour_map(ColourMap map) {
    const Look automatic = automatic_look(selected_voxels());
    project_.end_gesture();
    change_look([&](Look& own) {
        if (own.transfer == automatic.coloured(own.colour_map).transfer)
            own.transfer = automatic.coloured(map).transfer;
        own.colour_map = map;
    });
    project_.end_gesture();
}

void ViewState::apply_preset(const Preset& preset) {
    const auto intensity = selected_voxels().intensity;
    if (!intensity) return;
    if (const ValueRange& range = intensity->histogram.range; preset.name.starts_with("ct-") && range.low >= 0) {
        notices_.warn(
            fmt::format("This preset is for Hounsfield units, where air is -1000, but these values run from {:g} to "
                        "{:g}. Automatic follows them.",
                        range.low, range.high));
    }
    project_.end_gesture();
    change_look([&](Look& own) {
        const ColourMap before = own.colour_map;
        own = preset.look_for(intensity->histogram);
        if (own.colour_map == ColourMap::grey) own.colour_map = before;
    });
    project_.end_gesture();
}

void ViewState::set_animation_settings(const AnimationSettings& settings) {
    animation_settings_ = settings;
    changed();
}

void ViewState::set_arrangement(Arrangement arrangement) {
    arrangement_ = arrangement;
    changed();
}

void ViewState::prepare_for(const Outcome& next) {
    // The range of a derivative, say, changes with its sigma. The scan's own look stays while it is filtered.
    const std::string before = quantity();
    const std::string after = quantity_of(next.layers);
    const bool follows_values = !before.empty() && view_.look == automatic_look_;
    if (follows_values || after != before) {
        if (!follows_values) other_looks_[before] = view_.look;
        automatic_look_ = automatic_look(next.layers);
        const auto kept = other_looks_.extract(after);
        view_.look = kept ? kept.mapped() : automatic_look_;
    }
    view_.look.transfer = transfer_for(after);

    // In another table, the same label is another particle.
    const auto table_of = [](const Outcome& of) { return of.particles ? of.particles->table : nullptr; };
    if (table_of(next) != table_of(preview_.outcome())) view_.selected_label = 0;

    const Vector3 spacing = preview_.grid().spacing;
    const Grid grid = view_grid(next.layers.header());
    if (glm::distance(grid.spacing, spacing) > 1e-6 * glm::length(spacing)) view_.reset_poses(grid);
}

void ViewState::reset(const Grid& grid) {
    automatic_look_ = automatic_look(preview_.outcome().layers);
    view_ = View::of(grid, automatic_look_);
    view_.annotations.has_marker = true;
    other_looks_.clear();
    selected_layer_.clear();
}

void ViewState::restore(const View& view, const AnimationSettings& settings, Project& project) {
    if (view.look.transfer != automatic_look_.transfer) project.transfers[quantity()] = view.look.transfer;
    view_ = view;
    animation_settings_ = settings;
}

void ViewState::carry_over(const View& before, bool keeps_look) {
    if (keeps_look) view_.look = automatic_look_ = before.look;
    view_.rendering = before.rendering;
    view_.oblique = before.oblique;
    view_.fusion = before.fusion;
    view_.rendering.clipping = {};
}

const TransferFunction& ViewState::transfer_for(const std::string& quantity) const {
    const auto& transfers = project_.current().transfers;
    const auto edited = transfers.find(quantity);
    return edited != transfers.end() ? edited->second : automatic_look_.transfer;
}

Exhibit ViewState::exhibit_of(const Layers& layers) const {
    if (quantity_of(layers) == quantity()) return {layers, view_.look};
    const auto kept = other_looks_.find(quantity_of(layers));
    return {layers, kept != other_looks_.end() ? kept->second : automatic_look(layers)};
}

}  // namespace voxwright
