#include "app/document/catalogue.hpp"

#include "classify/steps.hpp"
#include "filters/steps.hpp"

namespace voxwright {

const StepList& all_steps() {
    static const StepList steps = [] {
        StepList joined = filter_steps();
        joined.insert(joined.end(), classify_steps().begin(), classify_steps().end());
        return joined;
    }();
    return steps;
}

}  // namespace voxwright
