#pragma once

#include "core/pipeline/step.hpp"
#include "core/warning.hpp"
#include "filters/segmentation/label_index.hpp"

namespace voxwright {

/// The rules by which `keep` and `islands` drop labels.
class SizeFilter {
public:
    static std::vector<Parameter> parameters();
    SizeFilter(const Invocation& given, Warnings& warnings);

    [[nodiscard]] bool keeps_border() const { return keeps_border_; }

    /// The `candidates` that pass the filter. Both are indices into `members`.
    [[nodiscard]] std::vector<std::uint32_t> passing(const std::vector<LabelIndex::Member>& members,
                                                     std::vector<std::uint32_t> candidates) const;

    /// Whether any of the `candidates` is dropped for no other reason than that it touches the border.
    [[nodiscard]] bool drops_at_border(const std::vector<LabelIndex::Member>& members,
                                       const std::vector<std::uint32_t>& candidates) const;

private:
    [[nodiscard]] bool has_allowed_size(const LabelIndex::Member& member) const;

    double least_voxels_;
    double most_voxels_;
    bool keeps_border_;
    double largest_;
};

/// Whether a volume must be labelled before it can be treated as particles. That is so for a mask, and for a volume of
/// undeclared kind that holds floats, or whose only non-zero value is 1, or 255.
bool is_mask(const Slabs& volume);

}  // namespace voxwright
