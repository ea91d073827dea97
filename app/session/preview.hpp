#pragma once

#include "app/engine/preview/preview.hpp"
#include "app/session/event.hpp"

namespace voxwright {

/// The latest results of the selected step. `PreviewUpdater` keeps them up to date.
class Preview {
public:
    [[nodiscard]] const Outcome& outcome() const { return outcome_; }
    /// They arrive after the outcome, so for a moment they belong to the previous one.
    [[nodiscard]] const Diagnostics& diagnostics() const { return diagnostics_; }
    /// The early slices of a slow step while it runs, and otherwise those of the outcome.
    [[nodiscard]] const std::array<Layers, 3>& slices() const;
    /// The original's grid, with the spacing that the shown result has. The slice views lie on it.
    [[nodiscard]] Grid grid() const { return view_grid(outcome_.layers.header()); }
    /// Null for a step that the last outcome did not reach.
    [[nodiscard]] const StepStatus* status_of(StepId id) const;
    /// The values that a step last chose for the parameters that are left out.
    [[nodiscard]] std::map<std::string, Value> chosen_values(const StackEntry& entry) const;

    void set_outcome(Outcome outcome);
    void set_early_slices(std::array<Layers, 3> slices);
    void set_diagnostics(Diagnostics diagnostics);
    /// Emits nothing.
    void reset(Outcome outcome);

    Event<> outcome_changed;
    Event<> early_slices_changed;
    Event<> diagnostics_changed;

private:
    Outcome outcome_;
    std::array<Layers, 3> early_slices_;
    Diagnostics diagnostics_;
};

/// What the intensities measure, such as a gradient. It is empty for the scan's own values.
inline std::string quantity_of(const Layers& layers) {
    return layers.intensity ? layers.header().quantity : "";
}

}  // namespace voxwright
