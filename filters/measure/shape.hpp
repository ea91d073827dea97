#pragma once

#include "filters/measure/moments.hpp"
#include "filters/measure/particle.hpp"

namespace voxwright {

/// The surface area that each chord stands for, along the first 13 of the 3 × 3 × 3 neighbours.
std::array<double, 13> crofton_areas(const Grid& grid);

/// Turns the sums over a label's voxels into its size and shape on one grid.
class ShapeMeter {
public:
    /// `window` is the size of the box around what the border encloses.
    ShapeMeter(const Grid& grid, const Index3& window);

    /// Fills in all but the label, the Feret diameters, the contacts and the intensities. On an oblique grid the box is
    /// too wide.
    void measure(const Moments& moments, Particle& particle) const;

private:
    [[nodiscard]] double border_weight(const Moments& moments) const;
    void fit_ellipsoid(const Moments& moments, Particle& particle) const;

    Grid grid_;
    glm::dmat3 steps_;
    double voxel_volume_;
    std::array<double, 13> areas_;

    Vector3 window_;
};

}  // namespace voxwright
