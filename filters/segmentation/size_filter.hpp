#pragma once

#include "core/pipeline/step.hpp"
#include "filters/segmentation/label_index.hpp"

namespace voxwright {

/// The rules by which `keep` and `islands` drop labels.
class SizeFilter {
public:
    static std::vector<Parameter> parameters();
    SizeFilter(const Invocation& given, std::vector<std::string>& warnings);

    /// Those of `candidates`, which are indices into `members`, that pass.
    [[nodiscard]] std::vector<std::uint32_t> passing(const std::vector<LabelIndex::Member>& members,
                                                     std::vector<std::uint32_t> candidates) const;

private:
    double least_voxels_;
    double most_voxels_;
    bool keeps_border_;
    double largest_;
};

/// Notes in the result how much of the sample the labels fill, unless an earlier step that dropped particles has.
void note_fraction(Header& result, const Slabs& labels, std::int64_t foreground_voxels);

/// Whether a volume must be labelled before it can be taken as particles: if it is a mask, or does not tell its kind
/// and holds either floats or no other value than 1, or than 255.
bool is_mask(const Slabs& volume);

}  // namespace voxwright
