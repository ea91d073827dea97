// The changes of the work, each of which can be undone.

#include <algorithm>

#include "app/engine/catalogue.hpp"
#include "app/session/document.hpp"
#include "classify/steps.hpp"
#include "core/error.hpp"

namespace voxwright {

namespace {

template <typename T>
auto iterator_at(std::vector<T>& items, std::size_t index) {
    return items.begin() + static_cast<std::ptrdiff_t>(index);
}

/// How many entries come before the first that turns intensities into something else.
std::size_t entries_before_segmentation(const Project& work, Header header) {
    for (std::size_t i = 0; i < work.stack.size(); ++i) {
        try {
            if (work.stack[i].enabled) header = work.stack[i].invocation.plan(header).output;
        } catch (const Error&) {
            return i;
        }
        if (header.kind != Kind::intensity) return i;
    }
    return work.stack.size();
}

}  // namespace

void Document::edit(const std::function<void(Project&)>& change, std::string gesture) {
    Project changed = work();
    change(changed);
    if (!is_open() || changed == work()) return;
    if (!loading_.expired())
        return set_notice(
            {{Notice::Level::warning, "Nothing can be changed while a scan opens; Escape cancels that."}});
    history_.record(std::move(changed), std::move(gesture));
    recompute();
}

void Document::undo() {
    history_.undo();
    follow_transfer();
    recompute();
}

void Document::redo() {
    history_.redo();
    follow_transfer();
    recompute();
}

void Document::add_step(const Step& step) {
    Invocation invocation(step);
    for (const Parameter& parameter : step.parameters) {
        if (const auto* count = std::get_if<CountType>(&parameter.type); count != nullptr && count->suggested)
            invocation.set(parameter.name, *count->suggested);
        const auto* level = std::get_if<LevelType>(&parameter.type);
        if (level == nullptr || !level->suggested || !is_open()) continue;
        const Layers& scene = outcome_.layers;
        invocation.set(
            parameter.name,
            scene.labels ? 1 : rounded_within(scene.intensity->histogram.split(), scene.intensity->histogram.range));
    }
    edit([&](Project& changed) { insert_after_shown(changed, invocation); });
}

void Document::insert_after_shown(Project& work, const Invocation& invocation) {
    work.stack.insert(iterator_at(work.stack, work.shown), {++last_id_, invocation});
    ++work.shown;
}

std::optional<Kind> Document::chosen_kind() const {
    if (work().stack.empty() || !work().stack.front().enabled) return std::nullopt;
    const auto* word = work().stack.front().invocation.find<std::string>("kind");
    return word != nullptr ? kind_named(*word) : std::nullopt;
}

void Document::choose_kind(Kind kind) {
    edit([&](Project& changed) {
        if (chosen_kind()) return changed.stack.front().invocation.set("kind", std::string(name_of(kind)));
        changed.stack.insert(changed.stack.begin(), {++last_id_, treating_as(kind)});
        ++changed.shown;
    });
}

void Document::segment_by_recipe(const std::string& name) {
    const auto entries = built_in_recipe(all_steps(), name);
    if (!is_open() || !entries) return;
    edit([&](Project& changed) {
        changed.stack.erase(iterator_at(changed.stack, entries_before_segmentation(changed, header())),
                            changed.stack.end());
        for (const RecipeEntry& entry : *entries) {
            // A filter that the user has set up is not run twice.
            const auto is_same_step = [&](const StackEntry& own) {
                return &own.invocation.step() == &entry.invocation.step();
            };
            if (std::ranges::none_of(changed.stack, is_same_step))
                changed.stack.push_back({++last_id_, entry.invocation});
        }
        changed.shown = changed.stack.size();
    });
}

std::map<std::string, Value> Document::chosen_values(const StackEntry& entry) const {
    std::map<std::string, Value> chosen;
    const StepStatus* status = status_of(entry.id);
    for (const Parameter& parameter : entry.invocation.step().parameters) {
        const bool is_left_out = std::holds_alternative<std::monostate>(entry.invocation.value(parameter.name));
        if (is_left_out && status != nullptr && status->findings.contains(parameter.name)) {
            chosen[parameter.name] = parameter.parse(text_of(status->findings.at(parameter.name)));
        }
    }
    return chosen;
}

void Document::pin_findings(StepId id) {
    edit([&](Project& changed) {
        const auto entry = std::ranges::find(changed.stack, id, &StackEntry::id);
        if (entry == changed.stack.end()) return;
        for (const auto& [name, value] : chosen_values(*entry)) entry->invocation.set(name, value);
    });
}

void Document::remove_step(std::size_t index) {
    edit([&](Project& changed) {
        changed.stack.erase(iterator_at(changed.stack, index));
        if (changed.shown > index) --changed.shown;
    });
}

void Document::move_step(std::size_t from, std::size_t to) {
    edit([&](Project& changed) {
        const StackEntry entry = changed.stack.at(from);
        changed.stack.erase(iterator_at(changed.stack, from));
        changed.stack.insert(iterator_at(changed.stack, to), entry);
        changed.shown = to + 1;
    });
}

void Document::enable_step(std::size_t index, bool enabled) {
    edit([&](Project& changed) { changed.stack.at(index).enabled = enabled; });
}

void Document::set_value(StepId id, const std::string& name, Value value) {
    edit(
        [&](Project& changed) {
            const auto entry = std::ranges::find(changed.stack, id, &StackEntry::id);
            if (entry == changed.stack.end()) return;
            entry->invocation.set(name, std::move(value));
            if (name == "model") changed.adopt_classes_of(entry->invocation);
        },
        fmt::format("{} of {}", name, id));
}

void Document::show(std::size_t entries) {
    if (entries == work().shown || entries > work().stack.size()) return;
    history_.show(entries);
    recompute();
}

void Document::show_classifier(Project& work) {
    auto learner = std::ranges::find_if(work.stack, learns_from_strokes, &StackEntry::invocation);
    if (learner == work.stack.end()) {
        // The strokes take the place of a model.
        learner = std::ranges::find_if(work.stack, is_classifier, &StackEntry::invocation);
        if (learner != work.stack.end()) learner->invocation.set("model", {});
    }
    if (learner == work.stack.end()) {
        learner = work.stack.insert(iterator_at(work.stack, entries_before_segmentation(work, header())),
                                    {++last_id_, Invocation(classify_step)});
        work.shown = 0;
    }
    learner->enabled = true;
    work.shown = std::max<std::size_t>(work.shown, learner - work.stack.begin() + 1);
}

}  // namespace voxwright
