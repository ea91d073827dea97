#pragma once

#include "tests/support/volumes.hpp"

namespace voxwright::test {

/// Values that make the step do something.
Invocation example_of(const Step& step);
/// Noise, or a few labels for steps on labels: thousands would need tables that no plan counts.
Volume example_input(const Step& step);

/// Values that suit `example_segmentation`, and that keep the kind where the step can.
Invocation example_for_segmentations(const Step& step);
/// Blocks that touch, with holes. As labels they are numbered up to 8.
Volume example_segmentation(Kind kind);

StepList steps_that_give_volumes(bool give = true);
/// The file that a table, surfaces or a model becomes.
std::string text_of_result(const Object& result);

std::string step_case_name(const testing::TestParamInfo<const Step*>& info);

}  // namespace voxwright::test
