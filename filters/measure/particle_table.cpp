#include "filters/measure/particle_table.hpp"

#include <algorithm>

namespace voxwright {
namespace {

struct ParticleColumn {
    const char* name;
    const char* title;
    int dimension;
    double (*of)(const Particle& particle);
};

}  // namespace

Table table_of(std::span<const Particle> particles) {
    using P = const Particle&;
    static const std::vector<ParticleColumn> columns{
        {"label", "Label", 0, [](P p) -> double { return p.label; }},
        {"voxels", "Voxels", 0, [](P p) -> double { return p.voxels; }},
        {"volume", "Volume", 3, [](P p) { return p.volume; }},
        {"equivalent_diameter", "Eq. diameter", 1, [](P p) { return p.equivalent_diameter; }},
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
        {"long_axis_x", "Long axis x", 0, [](P p) { return p.axes[0][0]; }},
        {"long_axis_y", "Long axis y", 0, [](P p) { return p.axes[0][1]; }},
        {"long_axis_z", "Long axis z", 0, [](P p) { return p.axes[0][2]; }},
        {"bbox_min_x", "Box from x", 1, [](P p) { return p.box_min[0]; }},
        {"bbox_min_y", "Box from y", 1, [](P p) { return p.box_min[1]; }},
        {"bbox_min_z", "Box from z", 1, [](P p) { return p.box_min[2]; }},
        {"bbox_max_x", "Box to x", 1, [](P p) { return p.box_max[0]; }},
        {"bbox_max_y", "Box to y", 1, [](P p) { return p.box_max[1]; }},
        {"bbox_max_z", "Box to z", 1, [](P p) { return p.box_max[2]; }},
        {"feret_min", "Least Feret", 1, [](P p) { return p.feret_min; }},
        {"contacts", "Contacts", 0, [](P p) { return p.contacts; }},
        {"border_weight", "Border weight", 0, [](P p) { return p.border_weight; }},
    };
    Table table;
    for (const auto& [name, title, dimension, of] : columns) {
        Column& column =
            table.columns.emplace_back(Column{name, title, dimension, std::vector<double>(particles.size())});
        std::ranges::transform(particles, column.values.begin(), of);
    }
    return table;
}

}  // namespace voxwright
