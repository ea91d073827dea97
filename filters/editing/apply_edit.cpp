#include "filters/editing/apply_edit.hpp"

#include "filters/labels/smooth_labels.hpp"

namespace voxwright {

namespace {

void smooth_segments(SegmentLayers& segments, const Area& area, const Vector3& sigma, const LabelSet& changeable) {
    constexpr double widest_sigma = 32;
    Device& device = segments.device();
    const LabelSmoother smoother(glm::min(sigma, widest_sigma));
    const Box box = widened(area.box(), smoother.halo(), segments.box());
    for (std::size_t layer = 0; layer < segments.layers().size(); ++layer) {
        const Block part = part_of(device, segments.layers()[layer], box);
        const Block smooth = allocate_block(device, part.type, box);
        smoother.apply(device, part, changeable, smooth);
        segments.take(area, layer, smooth);
    }
}

}  // namespace

std::string apply_edit(SegmentLayers& segments, const EditGround& ground, const Edit& edit) {
    if (edit.needs_own_layer()) segments.isolate(edit.label);
    const LabelSet unlocked{edit.rules.locked, true};
    if (edit.label != 0 && !unlocked.contains(edit.label)) return "the segment is hidden or locked";
    const Selection selection = select_voxels(segments, ground, edit);
    if (selection.area.has_no_box()) return selection.remark;

    const LabelSet owner = LabelSet::only(selection.owner);
    const LabelSet named = edit.label != 0 ? LabelSet::only(edit.label) : unlocked;
    switch (edit.action) {
        case Edit::Action::add:
            segments.add(selection.area, edit.overwrites() ? unlocked : owner,
                         edit.label != 0 ? edit.label : segments.unused_label());
            break;
        case Edit::Action::erase: segments.erase(selection.area, selection.owner != 0 ? owner : named); break;
        case Edit::Action::smooth:
            smooth_segments(segments, selection.area, edit.sigma / ground.header.grid.spacing, named);
    }
    return {};
}

}  // namespace voxwright
