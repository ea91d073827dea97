#pragma once

#include "app/engine/preview/preview.hpp"
#include "app/session/event.hpp"
#include "filters/editing/edit.hpp"

namespace voxwright {

/// What the preview computes beside the selected step's result, and how it colours labels. Undo does not restore these.
class PreviewOptions {
public:
    [[nodiscard]] bool compares() const { return compares_; }
    /// Shows the selected step's input beside its result.
    void compare(bool compares);

    [[nodiscard]] const LabelStyle& class_style() const { return class_style_; }
    void change_class_style(const std::function<void(LabelStyle&)>& change);

    [[nodiscard]] std::optional<ParticleStyle> particle_style() const {
        return shows_particles_ ? std::optional(particle_style_) : std::nullopt;
    }
    /// While there is one, labels are measured.
    void set_particle_style(const std::optional<ParticleStyle>& style);
    /// It lasts while particles are not shown, and scenes hold it.
    [[nodiscard]] const ParticleStyle& last_particle_style() const { return particle_style_; }

    [[nodiscard]] const RequestedOutputs& requested_outputs() const { return requested_outputs_; }
    void change_requested_outputs(const std::function<void(RequestedOutputs&)>& change);

    /// An edit that the views show after all others, though it is not made yet. May be null.
    [[nodiscard]] const std::shared_ptr<const Edit>& draft() const { return draft_; }
    void set_draft(std::shared_ptr<const Edit> edit);

    /// For another scan. Without `particles`, the present style stays but loses its filter. Emits nothing.
    void reset(const LabelStyle& classes = {}, const std::optional<ParticleStyle>& particles = std::nullopt,
               bool shows_particles = true);

    Event<> changed;
    /// The preview is out of date. It comes before `changed`.
    Event<> invalidated;

private:
    void announce();

    bool compares_ = false;
    LabelStyle class_style_;
    bool shows_particles_ = false;
    ParticleStyle particle_style_;
    RequestedOutputs requested_outputs_;
    std::shared_ptr<const Edit> draft_;
};

}  // namespace voxwright
