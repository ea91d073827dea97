#pragma once

#include "core/io/format.hpp"
#include "core/pipeline/recipe_state.hpp"
#include "core/pipeline/runner.hpp"

namespace voxwright {

/// A recipe on a file, and what becomes of its result.
struct Task {
    /// Gives the step that takes the place of a stand-in, from that step's input.
    using Learner = std::function<Invocation(const Slabs& input)>;

    std::shared_ptr<Reader> reader;
    /// The reader's, with what the user has said of it.
    Header header;
    Recipe recipe;
    /// By the index of their step.
    std::map<std::size_t, Learner> learners;
    /// May be empty.
    Path output;
    /// May be empty. With a mask or labels, it gets the one companion that is wanted, if that exists.
    std::function<void(const Slabs& result, const Slabs* companion)> use;
    Companions wanted;
    /// A file on the input's grid that is measured in its place; may be null.
    std::shared_ptr<Reader> scan;
    /// Training wants the true values outside the region too.
    bool fills_outside_region = true;
    /// Its bytes count unless the result is labels.
    ResourceEstimate resources_of_use{.passes = 0};
    /// Called unless empty, and again if work in one piece has to start anew in slabs.
    std::function<void()> on_start;
    /// Called with the index of each step in order, unless empty.
    std::function<void(std::size_t step, const StepReport&)> on_report;

    /// With the input's geometry, so that both follow the steps alike.
    [[nodiscard]] Header header_of_scan() const;
};

struct Performance {
    bool is_in_slabs = false;
    /// Of bringing the volume to the device, if it came in one piece.
    double reading_milliseconds = 0;
};

/// Does a task in one piece if that fits the device and there is just one rank, and else in slabs, which get thinner if
/// memory is refused. The result is the same. With `repeats`, steps in one piece are timed as by `time_step`.
Performance perform(Device& device, const Task& task, const Spread& spread, int repeats = 0);

}  // namespace voxwright
