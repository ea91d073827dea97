#include "app/session/preview_options.hpp"

#include <utility>

namespace voxwright {

void PreviewOptions::compare(bool compares) {
    compares_ = compares;
    announce();
}

void PreviewOptions::change_class_style(const std::function<void(LabelStyle&)>& change) {
    const LabelStyle before = class_style_;
    change(class_style_);
    if (class_style_ != before) announce();
}

void PreviewOptions::set_particle_style(const std::optional<ParticleStyle>& style) {
    if (style == particle_style()) return;
    shows_particles_ = style.has_value();
    if (style) particle_style_ = *style;
    announce();
}

void PreviewOptions::change_requested_outputs(const std::function<void(RequestedOutputs&)>& change) {
    const RequestedOutputs before = requested_outputs_;
    change(requested_outputs_);
    if (requested_outputs_ != before) announce();
}

void PreviewOptions::set_draft(std::shared_ptr<const Edit> edit) {
    if (std::exchange(draft_, std::move(edit)) != draft_) announce();
}

void PreviewOptions::reset(const LabelStyle& classes, const std::optional<ParticleStyle>& particles,
                           bool shows_particles) {
    draft_.reset();
    class_style_ = classes;
    particle_style_.filter = {};
    if (particles) particle_style_ = *particles;
    shows_particles_ |= particles && shows_particles;
}

void PreviewOptions::announce() {
    invalidated();
    changed();
}

}  // namespace voxwright
