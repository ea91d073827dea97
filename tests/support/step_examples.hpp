#pragma once

#include "tests/support/volumes.hpp"

namespace voxwright::test {

/// Values that make the step do something.
Invocation example_of(const Step& step);
/// Noise, or a few labels for steps on labels: thousands would need tables that no plan counts.
Volume example_input(const Step& step);

std::string step_case_name(const testing::TestParamInfo<const Step*>& info);

}  // namespace voxwright::test
