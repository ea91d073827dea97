#pragma once

#include <string_view>
#include <vector>

#include "core/grid.hpp"

namespace voxwright {

/// The measurements of one label, in patient space and the grid's unit. docs/particles.md defines them.
struct Particle {
    std::uint32_t label = 0;
    /// A whole number, which may pass 32 bits.
    double voxels = 0;
    bool touches_border = false;
    double volume = 0;
    Vector3 centroid{};
    Vector3 box_min{};
    Vector3 box_max{};
    double surface_area = 0;
    double equivalent_diameter = 0;
    double sphericity = 0;
    double feret_max = 0;
    /// The longest first.
    Vector3 radii{};
    Vector3 long_axis{};
    /// NaN where there are no intensities.
    double mean = 0, sd = 0, min = 0, max = 0;
};

/// The only place that knows a column's name and unit.
struct Column {
    std::string_view name;
    std::string_view title;
    /// The power of length in its unit.
    int dimension;
    double (*of)(const Particle& particle);
};

const std::vector<Column>& particle_columns();
/// The index of a column that exists.
std::size_t column_named(std::string_view name);

struct ParticleTable {
    /// By rising label.
    std::vector<Particle> rows;
    /// Whether lengths are in mm, and not in voxels.
    bool physical = false;

    /// Of the sample, before any particle was dropped.
    double volume_fraction = 0;
    /// What the sample is, such as "region".
    std::string sample = "volume";
};

/// The unit in which a table is shown or written.
struct TableUnit {
    std::string_view name = "mm";
    /// How many of it make one unit of the grid.
    double factor = 1;

    /// `wanted` is "mm", "um", or empty for the table's own. Throws if the table's lengths are in voxels.
    static TableUnit of(bool physical, std::string_view wanted);
    [[nodiscard]] double value(const Column& column, const Particle& particle) const;
};

}  // namespace voxwright
