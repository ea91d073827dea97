#pragma once

#include "filters/measure/moments.hpp"
#include "filters/measure/particle.hpp"

namespace voxwright {

/// Turns the sums over a label's voxels into its size and shape on one grid.
class ShapeMeter {
public:
    explicit ShapeMeter(const Grid& grid);

    /// Fills in all but the label, the Feret diameter and the intensities. On an oblique grid the box is too wide.
    void measure(const Moments& moments, Particle& particle) const;

private:
    void fit_ellipsoid(const Moments& moments, Particle& particle) const;

    Grid grid_;
    glm::dmat3 steps_;
    double voxel_volume_;
    /// The area that each end of a chord stands for, in each of the 13 directions.
    std::array<double, 13> areas_{};
};

}  // namespace voxwright
