#include "app/session/segment_editor.hpp"

#include <algorithm>
#include <cctype>

#include "app/engine/project_exports.hpp"
#include "app/session/session.hpp"
#include "app/session/step_roles.hpp"
#include "filters/editing/retouch.hpp"

namespace voxwright {

namespace {

bool has_label(const std::vector<LabelName>& names, std::uint32_t label) {
    return std::ranges::count(names, label, &LabelName::label) > 0;
}

/// Puts the labels that have come in the place of `pending`. `known` are the segments that were listed without them.
void settle_labels(HandEdits& edits, const std::shared_ptr<const FixedLabels>& pending,
                   const std::shared_ptr<const FixedLabels>& fixed, const std::vector<LabelName>& found,
                   const std::vector<LabelName>& known) {
    for (auto& [time, frame] : edits.frames) {
        if (frame.fixed != pending) continue;
        frame.fixed = fixed;
        edits.follows_steps |= !fixed;
        for (const LabelName& name : found) {
            if (!has_label(known, name.label) && !has_label(edits.segments, name.label)) edits.segments.push_back(name);
        }
    }
}

}  // namespace

SegmentEditor::SegmentEditor(Session& session)
    : session_(session), on_outcome_(session.preview.outcome_changed.connect([this] { tell_remark(); })) {}

std::int64_t SegmentEditor::time() const {
    return session_.project.current().edited_time(session_.scan.source().times);
}

bool SegmentEditor::is_editing() const {
    const Project& project = session_.project.current();
    for (std::size_t i = project.shown; i-- > 0;) {
        const PaintRole role = project.stack[i].enabled ? paint_role_of(project.stack[i].invocation) : PaintRole::none;
        if (role == PaintRole::editor) return true;
        // On a subvolume, a model was not chosen: it came from the strokes on the previous subvolume.
        if (role == PaintRole::learner || (role == PaintRole::fixed_model && session_.scan.whole())) return false;
    }
    return session_.preview.outcome().layers.labels != nullptr;
}

void SegmentEditor::set_editing(bool edits) {
    if (!session_.scan.is_open() || edits == is_editing()) return;
    const Project& project = session_.project.current();
    if (edits) return change([](HandEdits&) {});
    if (session_.scan.header().kind != Kind::intensity)
        return session_.notices.warn("The scan holds labels, so there is nothing to train on.");
    preview(std::nullopt);
    const std::size_t learner = project.first_learner();
    session_.project.show(
        learner < project.stack.size() ? learner + 1 : entries_before_segmentation(project, session_.scan.header()));
}

HandEdits SegmentEditor::current() const {
    const Project& project = session_.project.current();
    if (const auto index = edit_target(project)) return edits_in(project.stack[*index]);
    const Outcome& outcome = session_.preview.outcome();
    if (!outcome.layers.labels) return {{{1, "Segment 1", label_colour(1)}}};
    HandEdits edits{outcome.segments};
    // Segments stay locked through the steps that follow their edits.
    for (const StackEntry& entry : std::span(project.stack).first(project.shown)) {
        if (entry.enabled && applies_edits(entry.invocation)) edits.locked = edits_in(entry).locked;
    }
    return edits;
}

bool SegmentEditor::edits_particles() const {
    const auto& labels = session_.preview.outcome().layers.labels;
    return labels && are_particles(labels->header);
}

void SegmentEditor::change_rules(const std::function<void(EditRules&)>& change) {
    change(rules_);
    rules_changed();
}

Edit SegmentEditor::completed(Edit edit, EditRules rules) const {
    edit.grid = session_.preview.grid();
    rules.overlaps |= edit.rules.overlaps;
    edit.rules = std::move(rules);
    // Each particle would need a volume of its own.
    edit.rules.overlaps &= !edits_particles();
    const HandEdits edits = current();
    for (const LabelName& name : edits.segments) {
        const bool is_hidden = name.label < palette_size && session_.options.class_style().hidden[name.label];
        if (is_hidden || edits.locked.contains(name.label)) edit.rules.locked.push_back(name.label);
    }
    return edit;
}

bool SegmentEditor::refuses(const Edit& edit, const std::vector<std::uint32_t>& changed) {
    for (const LabelName& name : current().segments) {
        if (std::ranges::count(changed, name.label) == 0 || std::ranges::count(edit.rules.locked, name.label) == 0)
            continue;
        session_.notices.warn(last_remark_ =
                                  fmt::format("'{}' is hidden or locked, so nothing was changed.", name.name));
        return true;
    }
    const bool needs_values = edit.rules.intensities || std::holds_alternative<shape::SimilarValues>(edit.shape);
    if (!needs_values || session_.scan.header().kind == Kind::intensity) return false;
    session_.notices.warn(last_remark_ =
                              "The fill and the range of intensities need a grey scan, but this one holds labels.");
    return true;
}

void SegmentEditor::apply(Edit edit) {
    if (!session_.scan.is_open()) return;
    edit = completed(std::move(edit), rules_);
    if (refuses(edit, {edit.label})) return;
    if (const auto& notice = session_.notices.current(); notice && notice->text == last_remark_)
        session_.notices.clear();
    change_frame([&](HandEdits& edits) {
        if (edit.action == Edit::Action::add && edit.label != 0 && !edits_particles() &&
            !has_label(edits.segments, edit.label))
            edits.segments.push_back({edit.label, fmt::format("Segment {}", edit.label), label_colour(edit.label)});
        append_edit(edits, time(), edit);
    });
    awaits_remark_ = true;
}

void SegmentEditor::rearrange(Edit edit, const std::vector<std::uint32_t>& changed,
                              const std::function<void(HandEdits&)>& also) {
    // Once segments overlap, a third may lie in the way in the layer of the one that is added to.
    const bool may_overlap = session_.preview.outcome().may_overlap;
    edit = completed(std::move(edit), {.overlaps = may_overlap});
    if (refuses(edit, changed)) return;
    const std::int64_t times =
        session_.project.current().follows_time(session_.scan.source().times) ? session_.project.times() : 1;
    change_frame([&](HandEdits& edits) {
        for (std::int64_t time = 0; time < times; ++time) append_edit(edits, time, edit);
        also(edits);
    });
}

void SegmentEditor::preview(const std::optional<Edit>& edit) {
    if (edit) change_frame([](HandEdits&) {});
    awaits_remark_ = edit.has_value() && !session_.options.draft();
    session_.options.set_draft(edit ? std::make_shared<Edit>(completed(*edit, rules_)) : nullptr);
}

std::size_t SegmentEditor::show_edit_step(Project& project) {
    const std::size_t index = edit_target(project).value_or(entries_to_shown_volume(project));
    if (!edit_target(project)) {
        project.stack.insert(stack_position(project, index),
                             session_.project.new_entry(with_edits(new_edit_step({}), current())));
        ++project.shown;
    } else if (project.shown <= index && edits_in(project.stack[index]).at(time()).is_fixed()) {
        session_.notices.inform(
            "These labels were fixed by their first edit. Tick Follow the steps to apply the edits to the present "
            "result.");
    }
    // A table follows each edit, but surfaces would take too long.
    if (project.shown <= index || project.shown_type() == DataType::surfaces) project.shown = index + 1;
    return index;
}

void SegmentEditor::change(const std::function<void(HandEdits&)>& change, const std::string& gesture) {
    if (!session_.scan.is_open()) return;
    session_.project.edit(
        [&](Project& project) {
            const std::size_t index = show_edit_step(project);
            change_edits(project.stack[index], change);
        },
        gesture);
}

void SegmentEditor::change_frame(const std::function<void(HandEdits&)>& change) {
    std::shared_ptr<const FixedLabels> pending;
    this->change([&](HandEdits& edits) {
        change(edits);
        std::shared_ptr<const FixedLabels>& fixed = edits.frames[time()].fixed;
        if (edits.follows_steps || (fixed && (!fixed->is_pending || !fixing_.expired()))) return;
        if (!fixed) fixed = std::make_shared<FixedLabels>(FixedLabels{.is_pending = true});
        pending = fixed;
    });
    // The project may have refused the change.
    if (pending && current().at(time()).fixed == pending)
        fix_labels(entries_to_shown_volume(session_.project.current()) - 1, pending);
}

void SegmentEditor::fix_labels(std::size_t index, const std::shared_ptr<const FixedLabels>& pending) {
    OpenProject open = session_.updater.request().open();
    const std::vector<LabelName> known = current().segments;
    // In the place of the edits comes a step that only passes on their input.
    open.project.stack[index].invocation = with_edits(open.project.stack[index].invocation, {});
    open.project.shown = index + 1;
    const auto alive = std::make_shared<bool>();
    fixing_ = alive;
    const auto run = [this, open, pending, known, alive,
                      &worker = session_.backend.worker()](const Progress& progress) -> Scheduler::Delivery {
        const StartingLabels start = starting_labels(worker.evaluator, open, progress);
        return [this, pending, known, alive, found = start.segments,
                fixed = start.is_too_large ? nullptr : std::make_shared<const FixedLabels>(start.fixed)] {
            if (!fixed)
                session_.notices.warn(
                    "These labels are too large for a scene to hold, so the edits follow the steps before them.");
            session_.project.amend([&](Project& project) {
                for (StackEntry& entry : project.stack) {
                    if (paint_role_of(entry.invocation) == PaintRole::editor)
                        change_edits(entry,
                                     [&](HandEdits& edits) { settle_labels(edits, pending, fixed, found, known); });
                }
            });
        };
    };
    session_.scheduler.add({"Fixing the labels", run});
}

void SegmentEditor::follow_steps(bool follows) {
    const auto set = [&](HandEdits& edits) {
        edits.follows_steps = follows;
        for (auto& entry : edits.frames) entry.second.fixed.reset();
    };
    has_edits() ? change_frame(set) : change(set);
}

void SegmentEditor::clear_edits() {
    change([&](HandEdits& edits) { edits.frames.erase(time()); });
}

void SegmentEditor::tell_remark() {
    const Project& project = session_.project.current();
    const auto index = shown_edit_step(project);
    const StepStatus* status = index ? session_.preview.status_of(project.stack[*index].id) : nullptr;
    if (status == nullptr || status->failed || status->notes.empty() || !std::exchange(awaits_remark_, false)) return;
    // The step's name comes before a comma, and means nothing to someone who has used a tool.
    const std::string& note = status->notes.back();
    last_remark_ = note.starts_with("In step ") ? note.substr(note.find(", ") + 2) : note;
    last_remark_.front() = static_cast<char>(std::toupper(last_remark_.front()));
    session_.notices.warn(last_remark_);
}

}  // namespace voxwright
