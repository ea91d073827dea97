#include "filters/segmentation/seams.hpp"

#include <algorithm>
#include <cmath>

#include "core/compute/gaussian_taps.hpp"
#include "core/compute/lattice.hpp"
#include "core/compute/separable.hpp"
#include "filters/segmentation/components.hpp"
#include "filters/segmentation/distance_map.hpp"

namespace voxwright {

namespace {

constexpr std::int64_t voxels_for_seams = 1 << 17;
/// The NO_VALLEY of seams.cl, which is also the strength of a valley whose eigenvalue equals the contrast.
constexpr double no_valley = 32768;
/// A seam stands out by so many standard deviations, and in a scan without noise by this share of the contrast.
constexpr double least_deviations = 3;
constexpr double least_share = 0.045;

/// How much brighter the mask is than the rest of the sample; NaN if either is empty.
double contrast_of(const Slabs& mask, Slabs values, const Lattice& lattice) {
    values.header.grid = mask.header.grid;
    const std::vector<float> marks = lattice.values_in(mask);
    const std::vector<float> greys = lattice.values_in(values);
    std::array<std::vector<float>, 2> classes;
    for (std::size_t i = 0; i < marks.size(); ++i) {
        if (!std::isnan(marks[i])) classes.at(marks[i] != 0 ? 1 : 0).push_back(greys[i]);
    }
    return quantile(std::move(classes[1]), 0.5) - quantile(std::move(classes[0]), 0.5);
}

/// Seams only add high strengths, so the lower half shows the noise.
std::uint32_t least_strength(const Slabs& strengths, const Lattice& lattice) {
    std::vector<float> within = lattice.values_in(strengths);
    std::erase(within, 0);
    const double median = quantile(within, 0.5);
    const double least = median + least_deviations * (median - quantile(within, 0.16));
    return static_cast<std::uint32_t>(std::fmax(least, no_valley * (1 + least_share)));
}

}  // namespace

Slabs distances_between_seams(const Slabs& mask, const Slabs& values, const Vector3& sigma, float rim) {
    Device& device = mask.device();
    const std::int64_t lanes = lanes_for(device, VoxelType::float32);
    const Program program = Program{{"common/shifts.cl", "common/hessian.cl", "segmentation/seams.cl"}}
                                .define("INPUT", mask.header.type)
                                .define("LANES", lanes);
    const Lattice lattice = Lattice::of(mask.size(), voxels_for_seams);
    const double contrast = contrast_of(mask, values, lattice);
    const glm::vec4 scale(sigma, std::isnormal(contrast) ? no_valley / contrast : 0);

    const Slabs strengths = mask.make(VoxelType::uint16);
    const SeparableFilter gaussian = SeparableFilter::weighted_sum(gaussian_taps(sigma));
    const std::int64_t halo = gaussian.radius()[2] + 1;
    mask.transform_with(values, strengths, {halo, halo},
                        [&](const Slab&, const Block& own, const Block& greys, const Block& output) {
                            const Block smooth = allocate_block(device, VoxelType::float32, own.box);
                            gaussian.apply(device, greys, smooth);
                            const std::int64_t vectors = own.padded_voxels() / lanes;
                            device.launch_each(program, "rate_valleys", vectors,
                                               {smooth.buffer, own.buffer, own.shape(), vectors, scale, output.buffer});
                        });

    const std::uint32_t least = least_strength(strengths, lattice);
    const Slabs cores = mask.make(VoxelType::uint8);
    const auto mark = [&](const Block& own, const Block& marks) {
        const std::int64_t vectors = own.padded_voxels() / lanes;
        device.launch_each(program, "mark_seams", vectors, {own.buffer, vectors, least, marks.buffer});
    };
    keep_seeded(strengths, mark, 6, true, cores);

    Slabs distances = mask.make(VoxelType::float32);
    map_distances(cores, distances);

    distances.transform_with(strengths, distances, {},
                             [&](const Slab&, const Block& own, const Block& rated, const Block& output) {
                                 const std::int64_t vectors = own.padded_voxels() / lanes;
                                 device.launch_each(program, "raise_seams", vectors,
                                                    {own.buffer, rated.buffer, vectors, least, rim, output.buffer});
                             });
    return distances;
}

void add_seams_to(Plan& plan, const Vector3& sigma) {
    const SeparableFilter gaussian = SeparableFilter::weighted_sum(gaussian_taps(sigma));
    plan.scratch_bytes = [gaussian, plain = plan.scratch_bytes](const Device& device, const Index3& size) {
        const std::int64_t smoothing =
            block_bytes(VoxelType::float32, size) + gaussian.scratch_bytes(device, VoxelType::float32, size, false);
        return round_up(3 * block_bytes(VoxelType::uint8, size), 256) + 512 +
               std::max({plain(device, size), smoothing, seeded_scratch_bytes(device, size),
                         Lattice::scratch_bytes(size, voxels_for_seams)});
    };
    plan.resources.overlap = gaussian.radius()[2] + 1;
    plan.resources.passes += 7;
    plan.resources.bytes_per_voxel += 3;
    plan.uses_global_statistics = true;
}

}  // namespace voxwright
