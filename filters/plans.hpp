#pragma once

// What several steps have in common.

#include "core/compute/separable.hpp"
#include "core/compute/stencil.hpp"
#include "core/pipeline/step.hpp"

namespace voxwright {

Parameter sigma_parameter();
/// `x`, `y` and `z`, as `Invocation::box` reads them.
std::vector<Parameter> box_parameters();

/// The plan of a step that changes no voxel.
Plan plan_copy(const Header& input);

/// Ones along each axis of a box.
std::array<std::vector<float>, 3> box_taps(const Index3& radius);

SeparableFilter box_mean(const Index3& radius);

/// The plan of a step that applies one separable filter.
Plan plan_separable(const Header& input, const SeparableFilter& filter);
/// The same for a filter that keeps the input's type, and that changes nothing if it has no reach.
Plan plan_smoothing(const Header& input, const SeparableFilter& filter);

/// The plan of a step whose filters add up to a float32 result, as `SeparableFilter::accumulate` does it.
Plan plan_accumulated(const Header& input, const std::vector<SeparableFilter>& filters, const std::string& quantity,
                      bool is_signed);

/// The plan of a step that applies one stencil.
Plan plan_stencil(const Header& input, const Stencil& stencil);

/// Makes a local plan global, for a step that first estimates a value from its whole sample. `estimate` gives the plan
/// to run, which has the same halo and needs the same memory. `scratch_bytes` is what estimating takes. A plan that is
/// confined to the sample gets its flags as `Run::other`, if there are any.
Plan with_estimate(Plan local, const std::function<std::int64_t(const Index3& size)>& scratch_bytes,
                   const std::function<Plan(Sweep& sweep)>& estimate);

/// The middle voxel of a kernel or an element, as `noun` calls it. Throws unless all its sides are odd.
Index3 centre_of_odd(const VolumeFile& file, std::string_view noun);

/// The whole voxels within a radius.
Index3 whole_voxels(const Vector3& radius);

}  // namespace voxwright
