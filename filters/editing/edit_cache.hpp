#pragma once

#include <deque>

#include "filters/editing/apply_edit.hpp"
#include "filters/editing/hand_edits.hpp"

namespace voxwright {

/// Keeps the segments as the last list of edits left them, with patches that undo the latest. So a new edit or an undo
/// costs the same however many came before.
class EditCache {
public:
    /// All that the segments depend on besides the edits.
    struct Start {
        std::shared_ptr<const FixedLabels> fixed;
        /// Each may be empty.
        Buffer input, values;
        VoxelType type = VoxelType::uint8;
        Grid grid;
        glm::dmat4 to_original{1.0};
        /// The label whose adding erases, or 0.
        std::uint32_t background = 0;

        bool operator==(const Start&) const = default;
    };

    /// `begin` makes the segments before any edit. After a failure or a cancellation, the next call is still right.
    const SegmentLayers& after(const EditList& edits, const Start& start, const EditGround& ground,
                               const std::function<SegmentLayers()>& begin);
    /// Why the last edit changed nothing; empty if it did.
    [[nodiscard]] std::string last_remark() const { return journal_.empty() ? "" : journal_.back().remark; }

private:
    struct Entry {
        EditList before;
        UndoPatch patch;
        std::string remark;
        bool is_complete = false;
    };

    void roll_back(const EditList& edits);
    void apply(const EditList& edits, const EditGround& ground);

    Start start_;
    std::unique_ptr<SegmentLayers> segments_;
    EditList applied_;
    std::deque<Entry> journal_;
};

/// The edit as it acts where adding the label `background` erases.
Edit clearing_background(Edit edit, std::uint32_t background);

}  // namespace voxwright
