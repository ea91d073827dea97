#include "filters/editing/edit_cache.hpp"

namespace voxwright {

const SegmentLayers& EditCache::after(const EditList& edits, const Start& start, const EditGround& ground,
                                      const std::function<SegmentLayers()>& begin) {
    if (segments_ && start == start_) roll_back(edits);
    if (!segments_ || start != start_ || !edits.begins_with(applied_)) {
        *this = {};
        segments_ = std::make_unique<SegmentLayers>(begin());
        start_ = start;
    }
    const Progress progress = segments_->device().progress();
    const Device::Watch watch(segments_->device(), {.should_stop = progress.should_stop});
    const std::vector<EditList> missing = edits.beginnings(applied_.size());
    for (std::size_t i = 0; i < missing.size(); ++i) {
        progress.share(i, missing.size()).advance(0);
        apply(missing[i], ground);
    }
    return *segments_;
}

void EditCache::roll_back(const EditList& edits) {
    while (!journal_.empty() && (!journal_.back().is_complete || !edits.begins_with(applied_))) {
        Entry& last = journal_.back();
        last.is_complete = false;
        segments_->restore(last.patch);
        applied_ = last.before;
        journal_.pop_back();
    }
}

void EditCache::apply(const EditList& edits, const EditGround& ground) {
    // Undoing more than the patches hold replays the edits from the start, which makes patches again.
    const std::int64_t room =
        std::min(4 * segments_->layers().front().bytes(), segments_->device().memory().budget / 16);
    std::int64_t bytes = 0;
    for (const Entry& entry : journal_) bytes += entry.patch.bytes();
    for (; bytes > room; journal_.pop_front()) bytes -= journal_.front().patch.bytes();

    Entry& entry = journal_.emplace_back(Entry{applied_});
    segments_->record_in(&entry.patch);
    entry.remark = apply_edit(*segments_, ground, clearing_background(edits.back(), start_.background));
    entry.is_complete = true;
    applied_ = edits;
}

Edit clearing_background(Edit edit, std::uint32_t background) {
    if (edit.action == Edit::Action::add && background != 0 && edit.label == background && !edit.needs_own_layer()) {
        edit.action = Edit::Action::erase;
        edit.label = 0;
    }
    return edit;
}

}  // namespace voxwright
