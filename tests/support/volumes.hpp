#pragma once

#include <functional>
#include <limits>

#include "core/io/formats.hpp"
#include "core/pipeline/step.hpp"
#include "core/pipeline/task.hpp"
#include "tests/support/environment.hpp"

namespace voxwright::test {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

void for_each_voxel(const Index3& size, const std::function<void(const Index3&)>& visit);

Volume make_volume(VoxelType type, const Index3& size, const std::function<double(const Index3&)>& value);
Volume make_volume(const Header& header, const std::function<double(const Index3&)>& value);

Volume read_volume(const Path& path, const OpenOptions& options = {});

Volume cut_out(const Volume& volume, const Box& box);

/// Over the whole range of an integer type, or from -1000 to 1000.
Volume noise(VoxelType type, const Index3& size, unsigned seed = 1);
Volume random_mask(VoxelType type, const Index3& size, double share, unsigned seed = 1);

/// A ball of soft tissue in air, with a core of bone off its centre; in Hounsfield units, with some noise.
Volume phantom();

/// Each has three different odd sides, apart from the single voxel. No row fills its vectors.
std::vector<Index3> awkward_sizes();

/// The same for steps whose references are slow. One is deep enough for several slabs, and one wider than a tile.
std::vector<Index3> small_sizes();

/// Runs steps as the command line spells them.
Volume run_steps(Device& device, const Volume& input, const std::vector<std::string>& steps);
Volume run_recipe(Device& device, const Volume& input, const Recipe& recipe);
/// The volume must outlive the graph.
Graph compile_for(const Volume& input, const Recipe& recipe);
/// For a volume that has no voxels.
Graph compile_for(const Header& input, const Recipe& recipe);
/// The reports of the steps, in order.
std::vector<StepReport> reports_of(Device& device, const Volume& input, const std::vector<std::string>& steps);

/// Where an offset leads if edges repeat the nearest voxel.
Index3 nearest_voxel(const Index3& voxel, const Index3& offset, const Index3& size);
void for_each_offset(const Index3& radius, const std::function<void(const Index3&)>& visit);

/// Within `tolerance` of the exact value, once that is rounded and saturated to the volume's type.
testing::AssertionResult close_to(const Volume& actual, const std::function<double(const Index3&)>& exact,
                                  double tolerance);
/// The largest magnitude in `noise`, by which errors in float scale.
double noise_amplitude(VoxelType type);

/// The same type, size and voxels. NaN equals NaN.
testing::AssertionResult same_voxels(const Volume& actual, const Volume& expected);

}  // namespace voxwright::test
