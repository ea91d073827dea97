#include "app/cli/decisions.hpp"

#include <fmt/format.h>

#include "filters/measure/tables.hpp"

namespace voxwright::cli {

void Decisions::add(const Step& step, const Findings& findings) {
    const std::vector<std::string> chosen = chosen_values(step, findings);
    thresholds_.insert(thresholds_.end(), chosen.begin(), chosen.end());
    if (!chosen.empty()) text_ += fmt::format("Chosen: {}\n", fmt::join(chosen, " "));
    if (const auto dropped = findings.find("dropped"); dropped != findings.end())
        text_ += fmt::format("Particles dropped by {}: {:.0f}\n", step.name, fmt::join(dropped->second, " "));
}

}  // namespace voxwright::cli
