#pragma once

#include "app/engine/evaluator.hpp"

namespace voxwright::test {

/// What the shown step of a project gives. Throws if a step fails.
Volume shown_result(const Project& project, const std::shared_ptr<const DeviceVolume>& original);
Volume shown_result(Evaluator& evaluator, const OpenProject& open);

/// With all of these steps shown.
Project project_of(const std::vector<std::string>& steps);

}  // namespace voxwright::test
