#include "filters/labels/segment_names.hpp"

#include <algorithm>

#include "core/io/nrrd/segments.hpp"
#include "core/label_colour.hpp"
#include "filters/segmentation/label_index.hpp"

namespace voxwright {

std::vector<LabelName> segments_in(const Slabs& labels, std::vector<LabelName> named) {
    const LabelIndex index(labels, false);
    for (const LabelIndex::Member& member : index.members()) {
        if (member.label < palette_size && std::ranges::count(named, member.label, &LabelName::label) == 0)
            named.push_back(name_of_label(labels.header, member.label));
    }
    std::erase_if(named, [](const LabelName& name) { return name.label == 0 || name.is_background; });
    return named;
}

}  // namespace voxwright
