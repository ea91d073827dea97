#pragma once

#include <set>

#include "filters/editing/edit.hpp"
#include "filters/editing/segmentation.hpp"

namespace voxwright {

/// How messages name the result of hand edits.
inline constexpr const char* edited_labels_name = "the edited segmentation";

/// The labels that the first edit found. Later changes of the steps before do not reach them.
struct FixedLabels {
    /// None if there were no labels.
    std::optional<Segmentation> labels;
    /// From the indices of the scan to theirs.
    glm::dmat4 from_original{1.0};
    /// These two are as their header had them.
    std::optional<double> fraction_before_dropping;
    bool lacks_border_particles = false;
    /// Set while they are still on their way from the device. Until then the step's input stands for them.
    bool is_pending = false;
};

/// The hand work at one time point.
struct EditedFrame {
    /// Null where the edits apply to the step's input.
    std::shared_ptr<const FixedLabels> fixed;
    EditList edits;

    [[nodiscard]] bool is_fixed() const { return fixed && !fixed->is_pending; }
    bool operator==(const EditedFrame&) const = default;
};

/// A segmentation that is finished by hand.
struct HandEdits {
    /// In the user's order. Particles have none. Among classes, adding the one that is marked as the background erases.
    std::vector<LabelName> segments;
    std::set<std::uint32_t> locked;
    /// By time point.
    std::map<std::int64_t, EditedFrame> frames;
    /// Whether editing leaves the labels to the steps before, and does not fix them.
    bool follows_steps = false;
    /// Whether an input of intensities is taken for labels. Otherwise the edits then begin with none.
    bool expects_labels = false;

    [[nodiscard]] EditedFrame at(std::int64_t time) const {
        return frames.contains(time) ? frames.at(time) : EditedFrame{};
    }
    /// Whether there is any edit, or fixed labels.
    [[nodiscard]] bool holds_work() const { return !frames.empty(); }
    bool operator==(const HandEdits&) const = default;
};

/// As docs/formats.md describes it.
std::string edits_to_text(const HandEdits& edits);
/// Errors are clauses.
HandEdits edits_from_text(const std::string& text, const std::string& name);

/// Touch-ups are voxels of the scan whose labels are replaced, as version 1 stores them. 0 clears one.
HandEdits edits_of_touch_ups(const Index3& size, const Painted& painted, std::vector<LabelName> names,
                             std::int64_t time = 0);

}  // namespace voxwright
