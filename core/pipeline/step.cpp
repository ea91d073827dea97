#include "core/pipeline/step.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace voxwright {

const Parameter& Step::parameter(std::string_view key) const {
    std::vector<std::string> known;
    for (const Parameter& candidate : parameters) {
        if (candidate.name == key) return candidate;
        known.push_back(candidate.name);
    }
    throw UsageError("there is no key '{}'; use {}", key, list_alternatives(known));
}

const Step& find_step(const StepList& steps, std::string_view name) {
    const auto found = std::ranges::find(steps, name, &Step::name);
    if (found == steps.end()) throw UsageError("There is no step '{}'; 'voxwright-cli steps' lists them.", name);
    return **found;
}

Invocation::Invocation(const Step& step) : step_(&step) {
    for (const Parameter& parameter : step.parameters) values_[parameter.name] = parameter.initial();
}

Vector3 Invocation::voxels(const std::string& name, const Grid& grid) const {
    const auto& length = std::get<Length>(value(name));
    const Vector3 in_voxels = length.in_voxels(grid);
    const double largest = std::get<LengthType>(step_->parameter(name).type).largest;
    if (const double most = std::ranges::max(in_voxels); most > largest + 1e-6) {
        throw UsageError("{}={} comes to {:.4g} voxels, and the limit is {}", name, length.text(), most, largest);
    }
    return in_voxels;
}

std::optional<double> Invocation::level(const std::string& name) const {
    const auto* number = std::get_if<double>(&value(name));
    return number != nullptr ? std::optional(*number) : std::nullopt;
}

const std::string& Invocation::word(const std::string& name) const {
    return std::get<std::string>(value(name));
}

const TextFile* Invocation::file(const std::string& name) const {
    return std::get_if<TextFile>(&value(name));
}

Plan Invocation::plan(const Header& input) const {
    const auto sentence = [&](std::string_view clause) { return fmt::format("In step {}, {}.", step_->name, clause); };
    try {
        Plan plan = step_->plan(*this, input);
        for (std::string& warning : plan.warnings) warning = sentence(warning);
        return plan;
    } catch (const UsageError& cause) {
        throw UsageError("{}", sentence(cause.what()));
    } catch (const Error& cause) {
        throw Error("{}", sentence(cause.what()));
    }
}

}  // namespace voxwright
