#include "filters/morphometry/phase_counts.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>

#include "filters/measure/shape.hpp"
#include "filters/segmentation/label_index.hpp"

namespace voxwright {

namespace {

/// These mirror phase_counts.cl.
constexpr std::int64_t neighbourhood_counters = 44;
constexpr std::int64_t counter_copies = 64;

}  // namespace

PhaseCounts::PhaseCounts(const Phase& phase) {
    Device& device = phase.labels.device();
    const Slabs marks = phase.marks(Phase::distinct);
    const Index3& size = marks.size();
    const std::int64_t slices = size[0] + size[1] + size[2];
    std::vector<double> totals(neighbourhood_counters + 2 * slices);
    marks.visit({1, 1}, [&](const Slab& slab, const Block& block) {
        Program program = program_over_labels(block, "morphometry/phase.cl");
        program.files.emplace_back("morphometry/phase_counts.cl");
        const Buffer counters = device.allocate_cleared(4 * neighbourhood_counters * counter_copies);
        launch_over_labels(device, program, "count_neighbourhoods", block,
                           {block.buffer, block.shape(), block.place_of(slab), counters});
        const auto counted = device.download<std::int32_t>(counters, neighbourhood_counters * counter_copies);
        for (std::size_t i = 0; i < counted.size(); ++i) totals[i % neighbourhood_counters] += counted[i];

        const Buffer profiles = device.allocate_cleared(8 * slices);
        const std::int64_t group_size = device.style() == KernelStyle::gpu ? 64 : 1;
        device.launch(program, "count_slices", divide_up(block.pitch() / 16 * slab.count, group_size), group_size,
                      {block.buffer, block.shape(), block.place_of(slab), narrow(block.box.origin[2]), profiles});
        const auto own = totals.begin() + neighbourhood_counters;
        std::transform(own, totals.end(), device.download<std::uint32_t>(profiles, 2 * slices).data(), own,
                       std::plus());
    });
    totals = marks.ranks().reduce(std::move(totals), [](double& total, double part) { total += part; });

    for (std::size_t way = 0; way < 13; ++way) {
        pairs.at(way) = totals[way];
        crossings.at(way) = totals[13 + way];
        crossings_to_border.at(way) = totals[26 + way] / 2;
    }
    flat_faces = {totals[41], totals[42], totals[43]};
    euler = totals[39];
    euler_contribution = totals[40] / 8;
    const double* next = &totals[neighbourhood_counters];
    for (int axis = 0; axis < 3; ++axis) {
        for (std::int64_t i = 0; i < size[axis]; ++i) {
            of_phase.at(axis).push_back(*next++);
            of_sample.at(axis).push_back(*next++);
        }
    }
}

std::int64_t PhaseCounts::scratch_bytes(const Index3& size) {
    // Slabs have the profile of all slices, which the planning of a slab does not know.
    constexpr std::int64_t most_profiles = 1 << 18;
    return Phase::marks_bytes(size) + 4 * neighbourhood_counters * counter_copies + most_profiles;
}

double PhaseCounts::voxels() const {
    return std::reduce(of_phase[2].begin(), of_phase[2].end());
}

double PhaseCounts::sample_voxels() const {
    return std::reduce(of_sample[2].begin(), of_sample[2].end());
}

Box PhaseCounts::sample_box() const {
    Box box;
    const auto is_held = [](double count) { return count > 0; };
    for (int axis = 0; axis < 3; ++axis) {
        const std::vector<double>& own = of_sample.at(axis);
        box.origin[axis] = std::ranges::find_if(own, is_held) - own.begin();
        box.size[axis] =
            std::max<std::int64_t>(own.rend() - std::find_if(own.rbegin(), own.rend(), is_held) - box.origin[axis], 0);
    }
    return box;
}

bool PhaseCounts::has_faces(int axis) const {
    const Box box = sample_box();
    const auto slices = std::span(of_sample.at(axis)).subspan(box.origin[axis], box.size[axis]);
    return slices.size() > 1 && 2 * std::min(slices.front(), slices.back()) >= std::ranges::max(slices);
}

// Along the unit vector n, the squared density of crossings is n·Mn, where M has the inverse squares of the ellipsoid's
// radii. That is linear in M, and holds for plates and rods too, whose ellipsoids are unbounded.
Fabric fabric_of(const PhaseCounts& counts, const Grid& grid) {
    if (std::ranges::min(counts.pairs) == 0 || std::ranges::max(counts.crossings) == 0) return {NAN, Vector3(NAN)};
    Eigen::Matrix<double, 13, 6> products;
    Eigen::Matrix<double, 13, 1> densities;
    for (std::int64_t way = 0; way < 13; ++way) {
        const Vector3 step = grid.steps() * (centre_of(voxel_at(way, {3, 3, 3})) - 1.0);
        const Vector3 n = glm::normalize(step);
        products.row(way) << n.x * n.x, n.y * n.y, n.z * n.z, 2 * n.x * n.y, 2 * n.x * n.z, 2 * n.y * n.z;
        densities[way] = std::pow(counts.crossings.at(way) / counts.pairs.at(way) / glm::length(step), 2);
    }
    const Eigen::Matrix<double, 6, 1> m =
        (products.transpose() * products).llt().solve(products.transpose() * densities);
    Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver;
    solver.computeDirect((Eigen::Matrix3d() << m[0], m[3], m[4], m[3], m[1], m[5], m[4], m[5], m[2]).finished());
    Eigen::Vector3d axis = solver.eigenvectors().col(0);
    if (axis.maxCoeff() < -axis.minCoeff()) axis = -axis;
    return {1 - std::max(solver.eigenvalues()[0], 0.0) / solver.eigenvalues()[2],
            without_negative_zero({axis[0], axis[1], axis[2]})};
}

double surface_area_of(const PhaseCounts& counts, const Grid& grid) {
    const std::array<double, 13> areas = crofton_areas(grid);
    // A chord has two ends.
    double area = std::inner_product(areas.begin(), areas.end(), counts.crossings_to_border.begin(), 0.0) / 2;
    // Thirteen directions make a plane across an axis 8% too small, so its flat parts get the rest.
    for (int axis = 0; axis < 3; ++axis) {
        double missing = grid.voxel_volume() * glm::length(glm::transpose(glm::inverse(grid.steps()))[axis]);
        for (std::int64_t way = 0; way < 13; ++way)
            missing -= voxel_at(way, {3, 3, 3}).at(axis) != 1 ? areas.at(way) / 2 : 0;
        area += missing * counts.flat_faces[axis];
    }
    return area;
}

}  // namespace voxwright
