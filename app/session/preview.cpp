#include "app/session/preview.hpp"

#include <algorithm>

namespace voxwright {

const std::array<Layers, 3>& Preview::slices() const {
    return early_slices_[0].is_empty() ? outcome_.slices : early_slices_;
}

const StepStatus* Preview::status_of(StepId id) const {
    const auto found = std::ranges::find(outcome_.steps, id, &StepStatus::id);
    return found != outcome_.steps.end() ? &*found : nullptr;
}

std::map<std::string, Value> Preview::chosen_values(const StackEntry& entry) const {
    std::map<std::string, Value> chosen;
    const StepStatus* status = status_of(entry.id);
    for (const Parameter& parameter : entry.invocation.step().parameters) {
        const bool is_left_out = std::holds_alternative<std::monostate>(entry.invocation.value(parameter.name));
        if (is_left_out && status != nullptr && status->findings.contains(parameter.name)) {
            chosen[parameter.name] = parameter.parse(text_of(status->findings.at(parameter.name)));
        }
    }
    return chosen;
}

void Preview::set_outcome(Outcome outcome) {
    outcome_ = std::move(outcome);
    early_slices_ = {};
    outcome_changed();
}

void Preview::set_early_slices(std::array<Layers, 3> slices) {
    early_slices_ = std::move(slices);
    early_slices_changed();
}

void Preview::set_diagnostics(Diagnostics diagnostics) {
    diagnostics_ = std::move(diagnostics);
    diagnostics_changed();
}

void Preview::reset(Outcome outcome) {
    outcome_ = std::move(outcome);
    early_slices_ = {};
    diagnostics_ = {};
}

}  // namespace voxwright
