#pragma once

#include <span>
#include <vector>

#include "filters/registration/pyramid.hpp"

namespace voxwright {

/// How well two volumes agree in one pose.
struct Similarity {
    /// The share of the samples that fall on data of the other volume.
    double overlap = 0;
    /// Mutual information over the mean of the two entropies, less what chance gives, so at most 1. It changes little
    /// with the overlap. It is 0 where the overlap is too small to tell.
    double normalised = 0;
};

/// Compares one level of two pyramids, at a fixed set of points in the first. They must outlive it.
class MutualInformation {
public:
    static constexpr int most_bins = 48;

    struct Settings {
        int level = 0;
        /// About so many points fall on data.
        std::int64_t samples = 0;
        int bins = most_bins;
    };

    MutualInformation(Device& device, const Pyramid& sampled, const Pyramid& other, const Settings& settings);

    /// Each pose maps patient points of the sampled volume to those of the other.
    [[nodiscard]] std::vector<Similarity> at(std::span<const glm::dmat4> poses) const;

private:
    void draw_samples(const Pyramid& sampled, double count);
    /// For each pose: the samples that count, the two marginal entropies, and the joint one.
    [[nodiscard]] std::vector<std::array<float, 4>> entropies_at(std::span<const glm::dmat4> poses) const;

    Device& device_;
    const DeviceVolume& sampled_;
    const DeviceVolume& other_;
    Buffer other_scale_;
    std::int32_t bins_;
    std::int64_t group_size_;
    Program program_{{"registration/mutual_information.cl"}};
    Buffer samples_;
    std::int64_t sample_count_ = 0;
    double samples_on_data_ = 0;
};

}  // namespace voxwright
