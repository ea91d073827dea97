#include "filters/measure/particle.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace voxwright {

const std::vector<Column>& particle_columns() {
    using P = const Particle&;
    static const std::vector<Column> columns{
        {"label", "Label", 0, [](P p) -> double { return p.label; }},
        {"voxels", "Voxels", 0, [](P p) -> double { return p.voxels; }},
        {"volume", "Volume", 3, [](P p) { return p.volume; }},
        {"equivalent_diameter", "Diameter", 1, [](P p) { return p.equivalent_diameter; }},
        {"sphericity", "Sphericity", 0, [](P p) { return p.sphericity; }},
        {"surface_area", "Surface area", 2, [](P p) { return p.surface_area; }},
        {"feret_max", "Feret", 1, [](P p) { return p.feret_max; }},
        {"radius_1", "Radius 1", 1, [](P p) { return p.radii[0]; }},
        {"radius_2", "Radius 2", 1, [](P p) { return p.radii[1]; }},
        {"radius_3", "Radius 3", 1, [](P p) { return p.radii[2]; }},
        {"mean", "Mean", 0, [](P p) { return p.mean; }},
        {"sd", "SD", 0, [](P p) { return p.sd; }},
        {"min", "Min", 0, [](P p) { return p.min; }},
        {"max", "Max", 0, [](P p) { return p.max; }},
        {"touches_border", "At border", 0, [](P p) -> double { return p.touches_border ? 1 : 0; }},
        {"centroid_x", "Centroid x", 1, [](P p) { return p.centroid[0]; }},
        {"centroid_y", "Centroid y", 1, [](P p) { return p.centroid[1]; }},
        {"centroid_z", "Centroid z", 1, [](P p) { return p.centroid[2]; }},
        {"long_axis_x", "Long axis x", 0, [](P p) { return p.long_axis[0]; }},
        {"long_axis_y", "Long axis y", 0, [](P p) { return p.long_axis[1]; }},
        {"long_axis_z", "Long axis z", 0, [](P p) { return p.long_axis[2]; }},
        {"bbox_min_x", "Box from x", 1, [](P p) { return p.box_min[0]; }},
        {"bbox_min_y", "Box from y", 1, [](P p) { return p.box_min[1]; }},
        {"bbox_min_z", "Box from z", 1, [](P p) { return p.box_min[2]; }},
        {"bbox_max_x", "Box to x", 1, [](P p) { return p.box_max[0]; }},
        {"bbox_max_y", "Box to y", 1, [](P p) { return p.box_max[1]; }},
        {"bbox_max_z", "Box to z", 1, [](P p) { return p.box_max[2]; }},
    };
    return columns;
}

std::size_t column_named(std::string_view name) {
    return std::ranges::find(particle_columns(), name, &Column::name) - particle_columns().begin();
}

TableUnit TableUnit::of(bool physical, std::string_view wanted) {
    if (physical) return wanted == "um" ? TableUnit{"um", 1000} : TableUnit{};
    if (!wanted.empty())
        throw Error("The volume has no spacing, so it cannot be measured in {}; add the step spacing.", wanted);
    return {"voxel"};
}

double TableUnit::value(const Column& column, const Particle& particle) const {
    double value = column.of(particle);
    for (int i = 0; i < column.dimension; ++i) value *= factor;
    return value;
}

}  // namespace voxwright
