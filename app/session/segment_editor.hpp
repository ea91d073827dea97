#pragma once

#include "app/engine/project/edited_step.hpp"
#include "app/session/event.hpp"

namespace voxwright {

struct Session;

/// Edits the shown labels by hand. It adds the step that holds the edits, and fixes the labels that they begin with.
class SegmentEditor {
public:
    explicit SegmentEditor(Session& session);

    /// Whether the brush edits, and does not train. That follows from the selected step: it trains on intensities, and
    /// on the labels that the strokes have given.
    [[nodiscard]] bool is_editing() const;
    /// Selects a step at which the brush does that, and adds it if it is to edit.
    void set_editing(bool edits);
    /// Those of the step that takes new edits. Until there is one, it holds just the segments that the result names.
    [[nodiscard]] HandEdits current() const;
    [[nodiscard]] bool edits_particles() const;

    /// For the next edits. Their locked segments are added when each is made.
    [[nodiscard]] const EditRules& rules() const { return rules_; }
    void change_rules(const std::function<void(EditRules&)>& change);

    /// Both give it the rules and the grid.
    void apply(Edit edit);
    /// Shows an edit after all others, without making it; or none.
    void preview(const std::optional<Edit>& edit);
    /// An edit that no rule limits, and that changes the list of segments too. It is refused if it must change a hidden
    /// or locked one.
    void rearrange(Edit edit, const std::vector<std::uint32_t>& changed, const std::function<void(HandEdits&)>& also);
    /// For the list of segments, which fixes no labels. Changes in a row with the same gesture are undone together.
    void change(const std::function<void(HandEdits&)>& change, const std::string& gesture = "");

    /// Applies the edits to whatever the earlier steps give, or fixes what they give now.
    void follow_steps(bool follows);
    /// Those of this time point, and the labels that they have fixed.
    void clear_edits();
    [[nodiscard]] bool has_edits() const { return !current().at(time()).edits.empty(); }

    /// Forgets the rules. Emits nothing.
    void reset() { rules_ = {}; }

    Event<> rules_changed;

private:
    [[nodiscard]] std::int64_t time() const;
    [[nodiscard]] Edit completed(Edit edit, EditRules rules) const;
    [[nodiscard]] bool refuses(const Edit& edit, const std::vector<std::uint32_t>& changed);
    /// Makes the step that takes the edits the last shown one that gives a volume, and returns its index.
    std::size_t show_edit_step(Project& project);
    /// The same for the edits of this time point, which fix their labels.
    void change_frame(const std::function<void(HandEdits&)>& change);
    /// Brings the labels before that step from the device, and puts them in the place of `pending` in all of the
    /// history.
    void fix_labels(std::size_t index, const std::shared_ptr<const FixedLabels>& pending);
    void tell_remark();

    Session& session_;
    EditRules rules_;
    /// Lives as long as the task that fixes labels.
    std::weak_ptr<const void> fixing_;
    bool awaits_remark_ = false;
    std::string last_remark_;
    Subscription on_outcome_;
};

}  // namespace voxwright
