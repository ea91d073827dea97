#pragma once

#include "classify/model/model.hpp"
#include "core/compute/slabs.hpp"
#include "core/io/format.hpp"

namespace voxwright {

/// Writes each class's probability as a NRRD file.
void write_probabilities(const Model& model, const Slabs& scan, const Path& path, std::span<const Slabs> further = {});

}  // namespace voxwright
