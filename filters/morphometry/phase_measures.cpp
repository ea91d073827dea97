#include "filters/morphometry/phase_measures.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/compute/gather.hpp"
#include "filters/morphometry/diffusion.hpp"
#include "filters/morphometry/pores.hpp"
#include "filters/morphometry/skeleton.hpp"
#include "filters/morphometry/thickness.hpp"

namespace voxwright {

PhaseMeter::PhaseMeter(const Phase& phase)
    : phase_(phase), grid_(phase.labels.header.grid), counts_(phase), sample_(counts_.sample_box()) {
    const double area = surface_area_of(counts_, grid_);
    add(Table::label_column, "Label", 0, label());
    add("volume", "Volume", 3, counts_.voxels() * grid_.voxel_volume());
    add("volume_fraction", "Volume fraction", 0, counts_.voxels() / counts_.sample_voxels());
    add("surface_area", "Surface area", 2, area);
    add("specific_surface", "Specific surface", -1, area / (counts_.sample_voxels() * grid_.voxel_volume()));
}

void PhaseMeter::add(std::string name, std::string title, int dimension, double value) {
    row_.push_back({std::move(name), std::move(title), dimension, {std::isfinite(value) ? value : NAN}});
}

void PhaseMeter::release() {
    pore_flags_.reset();
    thickness_.reset();
}

const Slabs& PhaseMeter::pore_flags() {
    if (pore_flags_) return *pore_flags_;
    const Slabs& flags = pore_flags_.emplace(flag_pores(phase_, sample_));
    pore_kinds_ = LabelIndex(flags).members();
    return flags;
}

double PhaseMeter::share_with(std::uint32_t flag) {
    pore_flags();
    std::int64_t voxels = 0;
    for (const LabelIndex::Member& kind : pore_kinds_) voxels += (kind.label & flag) != 0 ? kind.voxels : 0;
    return static_cast<double>(voxels) / counts_.sample_voxels();
}

// Its voxels are read as labels, since there are only a few different values.
const Slabs& PhaseMeter::thickness() {
    if (thickness_) return *thickness_;
    const Slabs& found = thickness_.emplace(phase_.labels.make(VoxelType::uint32));
    map_thickness(phase_, found);
    return found;
}

void PhaseMeter::add_topology(Warnings& warnings) {
    const bool is_solid = std::ranges::min(sample_.size) > 1 && counts_.voxels() > 0;
    add("euler", "Euler number", 0, counts_.euler);
    add("connectivity_density", "Connectivity density", -3,
        is_solid ? (1 - counts_.euler_contribution) / (counts_.sample_voxels() * grid_.voxel_volume()) : NAN);
    if (is_solid && counts_.euler_contribution > 1 && label() != 0) {
        warnings.emplace_back(
            fmt::format("label {} has more pieces and cavities than loops, so its connectivity density is negative; "
                        "keep its largest island and fill its holes first",
                        label()));
    }
    add("closed_fraction", "Closed fraction", 0, share_with(PoreFlags::in_phase) - share_with(PoreFlags::open));
    for (int axis = 0; axis < 3; ++axis) {
        add(fmt::format("through_{}", "xyz"[axis]), fmt::format("Percolating fraction {}", "xyz"[axis]), 0,
            counts_.has_faces(axis) ? share_with(PoreFlags::through(axis)) : NAN);
    }
}

void PhaseMeter::add_thickness() {
    const LabelIndex values(thickness());
    double sum = 0;
    for (const LabelIndex::Member& member : values.members()) {
        const Share share{std::bit_cast<float>(member.label), static_cast<double>(member.voxels)};
        if (std::isfinite(share.thickness)) distribution_.push_back(share);
        sum += share.thickness * share.voxels;
    }
    const double mean = sum / counts_.voxels();
    double squares = 0;
    for (const Share& share : distribution_) squares += std::pow(share.thickness - mean, 2) * share.voxels;
    add("thickness_mean", "Mean thickness", 1, mean);
    add("thickness_sd", "SD of thickness", 1, std::isfinite(mean) ? std::sqrt(squares / counts_.voxels()) : NAN);
    for (const int percent : {10, 50, 90}) {
        double held = 0;
        const auto reached = std::ranges::find_if(distribution_, [&](const Share& share) {
            return 100 * (held += share.voxels) >= percent * counts_.voxels();
        });
        add(fmt::format("thickness_d{}", percent), fmt::format("Thickness D{}", percent), 1,
            reached != distribution_.end() ? reached->thickness : NAN);
    }
}

void PhaseMeter::add_anisotropy() {
    const Fabric fabric = fabric_of(counts_, grid_);
    add("anisotropy", "Anisotropy", 0, fabric.anisotropy);
    for (int axis = 0; axis < 3; ++axis)
        add(fmt::format("main_axis_{}", "xyz"[axis]), fmt::format("Main axis {}", "xyz"[axis]), 0,
            fabric.main_axis[axis]);
}

// The first rank solves for all.
double PhaseMeter::diffusivity(const Slabs& flags, std::uint32_t flag, int axis) const {
    const bool solves = flags.ranks().own() == 0;
    Block whole = flags.gather(solves);
    double found = NAN;
    if (solves) {
        whole = part_of(flags.device(), whole, sample_);
        found = Diffusion{whole, flag, axis, grid_.spacing}.relative_diffusivity(flags.device()).value_or(NAN);
    }
    return flags.ranks().share(std::vector{found}).front();
}

void PhaseMeter::add_tortuosity(Warnings& warnings) {
    const double filled = counts_.sample_voxels() / static_cast<double>(voxel_count(sample_.size));
    for (int axis = 0; axis < 3; ++axis) {
        double tortuosity = NAN;
        if (counts_.has_faces(axis) && share_with(PoreFlags::through(axis)) > 0) {
            // The shape of the sample must not count as tortuosity. In a prism, the flux is that of its cross-section.
            const bool is_prism = filled == 1 || (axis == 2 && !phase_.labels.sample());
            const double unhindered = is_prism ? filled : diffusivity(phase_.marks({0, 1, 1}), 1, axis);
            tortuosity = counts_.voxels() / counts_.sample_voxels() * unhindered /
                         diffusivity(pore_flags(), PoreFlags::through(axis), axis);
            if (std::isnan(tortuosity)) {
                warnings.emplace_back(
                    fmt::format("the solver has not converged for label {} along {}, so that tortuosity is empty",
                                label(), "xyz"[axis]));
            }
        }
        add(fmt::format("tortuosity_{}", "xyz"[axis]), fmt::format("Tortuosity {}", "xyz"[axis]), 0, tortuosity);
    }
}

void PhaseMeter::add_skeleton() {
    Ranks& ranks = phase_.labels.ranks();
    const std::vector<Index3> voxels = Skeleton(phase_, Skeleton::usual_margin).voxels();
    std::vector<double> diameters;
    thickness().visit({}, [&](const Slab& slab, const Block& block) {
        const auto from = [&](std::int64_t z) {
            return std::ranges::lower_bound(voxels, z, {}, [](const Index3& voxel) { return voxel[2]; });
        };
        const Block values{block.buffer, VoxelType::float32, block.box};
        std::ranges::copy(gather(phase_.labels.device(), values, {from(slab.first), from(slab.end())}),
                          std::back_inserter(diameters));
    });
    SkeletonGraph graph = graph_of_skeleton(voxels, ranks.share(std::move(diameters)), grid_);
    branches_ = std::move(graph.branches);
    double length = 0;
    for (const Branch& branch : branches_) length += branch.length;
    add("branches", "Branches", 0, static_cast<double>(branches_.size()));
    add("junctions", "Junctions", 0, static_cast<double>(graph.junctions));
    add("length", "Length", 1, length);
}

}  // namespace voxwright
