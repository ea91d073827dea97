#pragma once

#include "core/pipeline/step.hpp"

namespace voxwright::cli {

/// What the steps decided by themselves on one scan: the values that they chose, and how many particles they dropped.
class Decisions {
public:
    void add(const Step& step, const Findings& findings);

    /// Such as "otsu:threshold=151".
    [[nodiscard]] const std::vector<std::string>& thresholds() const { return thresholds_; }
    /// Lines for people to read.
    [[nodiscard]] const std::string& text() const { return text_; }

private:
    std::vector<std::string> thresholds_;
    std::string text_;
};

}  // namespace voxwright::cli
