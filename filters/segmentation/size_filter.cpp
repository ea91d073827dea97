#include "filters/segmentation/size_filter.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "filters/segmentation/masks.hpp"

namespace voxwright {

std::vector<Parameter> SizeFilter::parameters() {
    return {{"min-voxels", "Drop objects with fewer voxels than this", CountType{.suggested = 50}, "Min size, voxels"},
            {"max-voxels", "Drop objects with more voxels than this", CountType{}, "Max size, voxels"},
            {"border", "Whether to keep objects that touch the border of the volume or the region",
             ChoiceType{{"true", "false"}, "true"}, "Keep objects at the border"},
            {"largest", "Of the remaining objects, keep only this many of the largest", CountType{.least = 1},
             "Only the largest"}};
}

SizeFilter::SizeFilter(const Invocation& given, Warnings& warnings)
    : least_voxels_(given.level("min-voxels").value_or(0)),
      most_voxels_(given.level("max-voxels").value_or(infinity)),
      keeps_border_(given.word("border") == "true"),
      largest_(given.level("largest").value_or(infinity)) {
    if (least_voxels_ > most_voxels_) warnings.emplace_back("min-voxels is above max-voxels, so all are dropped");
}

bool SizeFilter::has_allowed_size(const LabelIndex::Member& member) const {
    const auto voxels = static_cast<double>(member.voxels);
    return voxels >= least_voxels_ && voxels <= most_voxels_;
}

bool SizeFilter::drops_at_border(const std::vector<LabelIndex::Member>& members,
                                 const std::vector<std::uint32_t>& candidates) const {
    return !keeps_border_ && std::ranges::any_of(candidates, [&](std::uint32_t index) {
        return members[index].touches_border && has_allowed_size(members[index]);
    });
}

std::vector<std::uint32_t> SizeFilter::passing(const std::vector<LabelIndex::Member>& members,
                                               std::vector<std::uint32_t> candidates) const {
    std::erase_if(candidates, [&](std::uint32_t index) {
        const LabelIndex::Member& member = members[index];
        return !has_allowed_size(member) || (member.touches_border && !keeps_border_);
    });
    if (static_cast<double>(candidates.size()) > largest_) {
        // In a tie, the lower label is kept.
        std::ranges::stable_sort(candidates, std::greater{},
                                 [&](std::uint32_t index) { return members[index].voxels; });
        candidates.resize(static_cast<std::size_t>(largest_));
    }
    return candidates;
}

bool is_mask(const Slabs& volume) {
    if (volume.header.kind != Kind::intensity) return volume.header.kind == Kind::mask;
    if (volume.header.type == VoxelType::float32) return true;
    const std::vector<LabelIndex::Member> members = LabelIndex(volume, false).members();
    return members.size() == 1 && (members.front().label == 1 || members.front().label == 255);
}

}  // namespace voxwright
