#pragma once

#include "core/table.hpp"
#include "filters/morphometry/phase_counts.hpp"
#include "filters/morphometry/skeleton_graph.hpp"
#include "filters/segmentation/label_index.hpp"

namespace voxwright {

/// Measures one phase. Each measure adds its columns to a table of one row.
class PhaseMeter {
public:
    /// How many voxels have one thickness.
    struct Share {
        double thickness = 0;
        double voxels = 0;
    };

    explicit PhaseMeter(const Phase& phase);

    void add_topology(Warnings& warnings);
    void add_thickness();
    void add_anisotropy();
    void add_tortuosity(Warnings& warnings);
    void add_skeleton();
    /// Frees the volumes that several measures share.
    void release();

    [[nodiscard]] std::uint32_t label() const { return phase_.label.value_or(0); }
    [[nodiscard]] const PhaseCounts& counts() const { return counts_; }
    [[nodiscard]] const std::vector<Column>& row() const { return row_; }
    /// By rising thickness.
    [[nodiscard]] const std::vector<Share>& distribution() const { return distribution_; }
    [[nodiscard]] const std::vector<Branch>& branches() const { return branches_; }

private:
    void add(std::string name, std::string title, int dimension, double value);
    const Slabs& pore_flags();
    /// The share of the sample whose pores have a flag.
    double share_with(std::uint32_t flag);
    const Slabs& thickness();
    /// NaN if the solver has not converged.
    [[nodiscard]] double diffusivity(const Slabs& flags, std::uint32_t flag, int axis) const;

    Phase phase_;
    Grid grid_;
    PhaseCounts counts_;
    Box sample_;
    std::vector<Column> row_;
    std::vector<Share> distribution_;
    std::vector<Branch> branches_;
    std::optional<Slabs> pore_flags_, thickness_;
    std::vector<LabelIndex::Member> pore_kinds_;
};

}  // namespace voxwright
