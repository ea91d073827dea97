#pragma once

#include "app/library/include/voxwright/voxwright.hpp"
#include "core/pipeline/step.hpp"

namespace voxwright::api {

struct Volume::State {
    voxwright::Volume volume;
};

struct Recipe::State {
    voxwright::Recipe steps;
    std::vector<std::string> warnings;
};

/// Runs `work`, and lets no failure out but the public `Error`.
template <typename Work>
auto guarded(const Work& work) {
    try {
        return work();
    } catch (const std::exception& failure) {
        throw Error(sentence_for(failure));
    }
}

}  // namespace voxwright::api
