#pragma once

#include "core/compute/pair_table.hpp"
#include "core/compute/slabs.hpp"

namespace voxwright {

/// A program that walks over `labels` as label_rows.cl describes, and can use a `PairTable` and `RegionRows`.
Program program_over_labels(const Block& labels, const std::string& file);
/// On a CPU it starts `workers` work-items, by default a few for each core.
void launch_over_labels(Device& device, const Program& program, const std::string& kernel, const Block& labels,
                        KernelArguments arguments, std::int64_t workers = 0);

/// Which labels a volume of integers holds. They may be any numbers above 0, however far apart.
class LabelIndex {
public:
    struct Member {
        std::uint32_t label = 0;
        bool touches_border = false;
        std::int64_t voxels = 0;
    };

    /// With `counts` false it is quicker, and finds only the labels. `expected` is a guess at how many there are.
    explicit LabelIndex(const Slabs& labels, bool counts = true, std::int64_t expected = 0);

    /// Of the whole volume, by rising label.
    [[nodiscard]] const std::vector<Member>& members() const { return members_; }
    /// The indices of the members that occur in a slab, rising.
    [[nodiscard]] const std::vector<std::uint32_t>& members_in(const Slab& slab) const {
        return parts_.at(slab.index).members;
    }
    /// A table on the device that gives each label of a slab its place in that list.
    [[nodiscard]] PairTable places_in(Device& device, const Slab& slab) const;
    /// Replaces each label by the value at its member's index. The volumes may be one.
    void replace(const Slabs& labels, const std::vector<std::uint32_t>& values, const Slabs& output) const;

    /// What it allocates for few labels.
    static std::int64_t scratch_bytes(const Index3& size);

private:
    /// A slab's table, as the device has built it.
    struct Part {
        std::uint32_t mask = 0;
        std::vector<std::uint32_t> members;
        std::vector<std::uint32_t> entries;
    };

    void add(const PairTable& table);
    void join_parts(Ranks& ranks);
    /// `values` may be null, for the places.
    [[nodiscard]] PairTable table_of(Device& device, const Part& part, const std::vector<std::uint32_t>* values) const;

    std::vector<Member> members_;
    std::vector<Part> parts_;
};

/// Gives each voxel of `output` the entry of `values` at its label. The labels are uint32, and the blocks may be one.
void look_up_labels(Device& device, const Block& labels, const std::vector<std::uint32_t>& values, const Block& output);
void look_up_labels(const Slabs& labels, const std::vector<std::uint32_t>& values, const Slabs& output);

}  // namespace voxwright
