#include "filters/registration/mutual_information.hpp"

#include <algorithm>
#include <cmath>

#include "core/pipeline/regridding.hpp"

namespace voxwright {

namespace {

/// The sides of a lattice of about `count` cells over a grid, which are as near to cubes as they can be.
Index3 lattice_cells(const Grid& grid, double count) {
    const Vector3 sides = (centre_of(grid.size) - 1.0) * grid.spacing;
    const auto cells_of = [&](double length) { return glm::max(glm::round(sides / length), 1.0); };
    double length = glm::compMax(sides);
    while (glm::compMul(cells_of(length)) < count) length *= 0.98;
    const Vector3 cells = cells_of(length);
    return {std::llround(cells.x), std::llround(cells.y), std::llround(cells.z)};
}

/// The voxels to leave out at each end of a grid's axes. A voxel of the other grid that reaches over the edge there
/// holds what this one does not show.
glm::vec4 edge_margin(const Grid& own, const Grid& other) {
    const glm::dmat3 steps = glm::inverse(own.steps()) * other.steps();
    const Vector3 reach = glm::max(glm::abs(steps[0]), glm::max(glm::abs(steps[1]), glm::abs(steps[2])));
    return {glm::vec3(glm::clamp(reach - 0.5, Vector3(0), (centre_of(own.size) - 1.0) / 8.0)), 0};
}

}  // namespace

MutualInformation::MutualInformation(Device& device, const Pyramid& sampled, const Pyramid& other,
                                     const Settings& settings)
    : device_(device),
      sampled_(sampled.levels.at(settings.level)),
      other_(other.levels.at(settings.level)),
      other_scale_(other.grey_scale),
      bins_(settings.bins),
      group_size_(device.style() == KernelStyle::gpu ? 256 : 1) {
    program_.define("GROUP_SIZE", group_size_).define("MOST_BINS", most_bins).define("KNOTS", Pyramid::knots);
    // A trial tells how much of the volume is data.
    draw_samples(sampled, 2048);
    const auto trial = device.download<std::array<float, 4>>(samples_, sample_count_);
    const double share =
        static_cast<double>(std::ranges::count_if(trial, [](const auto& sample) { return sample[3] >= 0; })) /
        static_cast<double>(sample_count_);
    // This bound keeps the counts within 32 bits.
    draw_samples(sampled, std::min(static_cast<double>(settings.samples) / std::max(share, 0.02), 2e6));
    samples_on_data_ = std::max(share * static_cast<double>(sample_count_), 1.0);
}

void MutualInformation::draw_samples(const Pyramid& sampled, double count) {
    const Index3 cells = lattice_cells(sampled_.header.grid, count);
    sample_count_ = voxel_count(cells);
    samples_ = device_.allocate(16 * sample_count_);
    device_.launch_each(program_, "draw_samples", sample_count_,
                        {sampled_.block.buffer, sampled_.block.shape(), sampled.grey_scale, bins_, as_int4(cells),
                         edge_margin(sampled_.header.grid, other_.header.grid), samples_, sample_count_});
}

std::vector<std::array<float, 4>> MutualInformation::entropies_at(std::span<const glm::dmat4> poses) const {
    const glm::dmat4 from_index = index_to_patient(sampled_.header.grid);
    const glm::dmat4 to_index = glm::inverse(index_to_patient(other_.header.grid));
    std::vector<glm::mat4> maps(poses.size());
    std::ranges::transform(poses, maps.begin(),
                           [&](const glm::dmat4& pose) { return glm::mat4(to_index * pose * from_index); });

    const std::int64_t count = std::ssize(poses);
    const std::int64_t chunks = divide_up(sample_count_, 1 << 14);
    const std::int64_t chunk_size = divide_up(sample_count_, chunks);
    const Buffer histograms = device_.allocate(count * chunks * bins_ * bins_ * 4);
    const Buffer results = device_.allocate(16 * count);
    const std::int64_t samples_per_launch = device_.info().is_gpu ? 1 << 27 : 1 << 21;
    device_.launch_in_pieces(
        program_, "joint_histograms", count * chunks, group_size_, samples_per_launch / chunk_size,
        {samples_, narrow(sample_count_), narrow(chunk_size), device_.upload(maps), narrow(count), other_.block.buffer,
         other_.block.shape(), other_scale_, bins_, edge_margin(other_.header.grid, sampled_.header.grid), histograms});
    device_.launch(program_, "entropies", count, group_size_,
                   {histograms, narrow(count), narrow(chunks), bins_, results});
    return device_.download<std::array<float, 4>>(results, count);
}

std::vector<Similarity> MutualInformation::at(std::span<const glm::dmat4> poses) const {
    constexpr double least_overlap = 0.08;
    // This bounds the memory of the histograms.
    constexpr std::size_t poses_at_once = 4096;
    const double independent = std::min(samples_on_data_, static_cast<double>(voxel_count(sampled_.block.size())));
    std::vector<Similarity> all;
    all.reserve(poses.size());
    while (all.size() < poses.size()) {
        for (const auto& [samples, first, second, joint] :
             entropies_at(poses.subspan(all.size(), std::min(poses_at_once, poses.size() - all.size())))) {
            Similarity& own = all.emplace_back(Similarity{samples / samples_on_data_});
            if (own.overlap < least_overlap || first + second < 1e-3) continue;
            // Miller and Madow's estimate of the bias. Without it, the search would run towards the smallest overlap.
            const double chance = std::expm1(first) * std::expm1(second) / (2 * own.overlap * independent);
            own.normalised = std::max(2 * (first + second - joint - chance) / (first + second), 0.0);
        }
    }
    return all;
}

}  // namespace voxwright
