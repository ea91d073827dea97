#pragma once

#include "app/library/include/voxwright/voxwright.hpp"
#include "core/pipeline/step.hpp"
#include "core/warning.hpp"

namespace voxwright::api {

struct Volume::State {
    voxwright::Volume volume;
    std::vector<std::string> warnings = sentences_of(volume.header().warnings);
};

struct Recipe::State {
    voxwright::Recipe steps;
    Warnings warnings;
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
