#pragma once

#include <functional>

#include "classify/features/samples.hpp"
#include "classify/model/model.hpp"

namespace voxwright {

/// The geodesic distances count for more the better they predict left-out strokes, and the less sure the trees are of
/// the strokes that they were trained on. So they lead in an organ, and fall silent among many separate cells.
/// Both errors are those on left-out strokes. That of the trees takes time, and is asked for only if it can matter.
float distance_weight_for(const TreeModel& model, const Samples& samples, double error_of_distances,
                          const std::function<double()>& error_of_trees);

}  // namespace voxwright
