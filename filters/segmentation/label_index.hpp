#pragma once

#include "core/compute/pair_table.hpp"
#include "core/compute/slabs.hpp"

namespace voxwright {

/// A program that iterates over `labels` as label_rows.cl describes, and can use a `PairTable` and `RegionRows`.
Program program_over_labels(const Block& labels, const std::string& file);
/// On a CPU it starts `workers` work-items, by default a few for each core.
void launch_over_labels(Device& device, const Program& program, const std::string& kernel, const Block& labels,
                        KernelArguments arguments, std::int64_t workers = 0);

/// An index of the labels that occur in an integer volume. They may be any positive numbers, however sparse.
class LabelIndex {
public:
    struct Member {
        std::uint32_t label = 0;
        bool touches_border = false;
        std::int64_t voxels = 0;
    };

    /// With `counts` false it finds only the labels, which is faster. `expected` is an estimate of their number.
    explicit LabelIndex(const Slabs& labels, bool counts = true, std::int64_t expected = 0);

    /// The labels of the whole volume, in ascending order.
    [[nodiscard]] const std::vector<Member>& members() const { return members_; }
    /// The indices of the members that occur in a slab, in ascending order.
    [[nodiscard]] const std::vector<std::uint32_t>& members_in(const Slab& slab) const {
        return parts_.at(slab.index).members;
    }
    /// A table on the device that maps each label of a slab to its position in `members_in`.
    [[nodiscard]] PairTable places_in(Device& device, const Slab& slab) const;
    /// Replaces each label by the entry of `values` at its member index. `labels` and `output` may be the same volume.
    void replace(const Slabs& labels, const std::vector<std::uint32_t>& values, const Slabs& output) const;

    /// The memory that it allocates when there are few labels.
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
    /// If `values` is null, the table maps labels to their positions.
    [[nodiscard]] PairTable table_of(Device& device, const Part& part, const std::vector<std::uint32_t>* values) const;

    std::vector<Member> members_;
    std::vector<Part> parts_;
};

/// Lookup table: sets each voxel of `output` to the entry of `values` at its uint32 label. The blocks may be the same.
void look_up_labels(Device& device, const Block& labels, const std::vector<std::uint32_t>& values, const Block& output);
void look_up_labels(Device& device, const Block& labels, const Buffer& values, std::int64_t count, const Block& output);
void look_up_labels(const Slabs& labels, const std::vector<std::uint32_t>& values, const Slabs& output);

}  // namespace voxwright
