#pragma once

#include "core/compute/block.hpp"
#include "core/compute/pair_table.hpp"

namespace voxwright {

/// A program that walks over `labels` as label_rows.cl describes, and can use a `PairTable` and `RegionRows`.
Program program_over_labels(const Block& labels, const std::string& file);
/// On a CPU it starts `workers` work-items, by default a few for each core.
void launch_over_labels(Device& device, const Program& program, const std::string& kernel, const Block& labels,
                        KernelArguments arguments, std::int64_t workers = 0);

/// Which labels a volume of integers holds. They may be any numbers above 0, however far apart.
class Census {
public:
    struct Member {
        std::uint32_t label = 0;
        std::uint32_t voxels = 0;
        bool touches_border = false;
    };

    /// With `counts` false it is quicker, and finds only the labels.
    Census(Device& device, const DeviceVolume& labels, bool counts = true, std::int64_t expected = 0);

    /// By rising label.
    [[nodiscard]] const std::vector<Member>& members() const { return members_; }
    /// A table on the device that gives each member's label the value at the member's index.
    [[nodiscard]] PairTable table_of(Device& device, const std::vector<std::uint32_t>& values) const;
    /// Replaces each label likewise. The blocks may be one.
    void replace(Device& device, const Block& labels, const std::vector<std::uint32_t>& values,
                 const Block& output) const;

    /// What it allocates for few labels.
    static std::int64_t scratch_bytes(const Index3& size);

private:
    std::vector<Member> members_;
    std::vector<std::uint32_t> places_;  // of the members in the table
    std::uint32_t mask_ = 0;
};

/// Gives each voxel of `output` the entry of `values` at its label. The labels are uint32, and the blocks may be one.
void look_up_labels(Device& device, const Block& labels, const std::vector<std::uint32_t>& values, const Block& output);

}  // namespace voxwright
