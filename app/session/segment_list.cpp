#include "app/session/segment_list.hpp"

#include <algorithm>

#include "app/session/session.hpp"

namespace voxwright {

namespace {

std::function<void(HandEdits&)> removal_of(std::uint32_t label) {
    return [label](HandEdits& edits) {
        std::erase_if(edits.segments, [&](const LabelName& name) { return name.label == label; });
    };
}

}  // namespace

std::vector<LabelName> SegmentList::entries() const {
    if (!session_.edits.is_editing()) return session_.project.current().classes;
    std::vector<LabelName> segments = session_.edits.current().segments;
    std::erase_if(segments, [](const LabelName& name) { return name.is_background; });
    return segments;
}

LabelName SegmentList::next_entry() const {
    const bool is_editing = session_.edits.is_editing();
    const std::vector<LabelName> names = is_editing ? session_.edits.current().segments : entries();
    // Labels below the first are often left free for the background.
    std::uint32_t label = names.empty() ? 1 : std::ranges::min(names, {}, &LabelName::label).label;
    if (label >= palette_size) label = 1;
    while (std::ranges::count(names, label, &LabelName::label) > 0) ++label;
    if (label >= palette_size) return {};
    return is_editing ? LabelName{label, fmt::format("Segment {}", label), label_colour(label)} : usual_class(label);
}

void SegmentList::put(const LabelName& name) {
    if (!session_.edits.is_editing()) return session_.paint.set_class(name);
    const std::vector<LabelName> names = entries();
    const auto known = std::ranges::find(names, name.label, &LabelName::label);
    if (known != names.end() && known->name == name.name && known->colour == name.colour) return;
    if (known == names.end()) set_hidden(name.label, false);
    session_.edits.change(
        [&](HandEdits& edits) {
            const auto own = std::ranges::find(edits.segments, name.label, &LabelName::label);
            if (own == edits.segments.end()) return edits.segments.push_back(name);
            own->name = name.name;
            own->colour = name.colour;
        },
        fmt::format("segment {}", name.label));
}

bool SegmentList::is_hidden(std::uint32_t label) const {
    return label < palette_size && session_.options.class_style().hidden[label];
}

void SegmentList::set_hidden(std::uint32_t label, bool is_hidden) {
    if (label < palette_size)
        session_.options.change_class_style([&](LabelStyle& style) { style.hidden[label] = is_hidden; });
}

void SegmentList::set_all_hidden(bool are_hidden) {
    session_.options.change_class_style([&](LabelStyle& style) {
        style.hidden.reset();
        for (const LabelName& name : entries()) {
            if (name.label < palette_size) style.hidden[name.label] = are_hidden && !name.is_background;
        }
    });
}

void SegmentList::solo(std::uint32_t label) {
    const bool is_alone = std::ranges::all_of(entries(), [&](const LabelName& name) {
        return name.is_background || is_hidden(name.label) == (name.label != label);
    });
    set_all_hidden(!is_alone);
    set_hidden(label, false);
}

bool SegmentList::is_locked(std::uint32_t label) const {
    return session_.edits.is_editing() && session_.edits.current().locked.contains(label);
}

void SegmentList::set_locked(std::uint32_t label, bool is_locked) {
    session_.edits.change([&](HandEdits& edits) {
        edits.locked.erase(label);
        if (is_locked) edits.locked.insert(label);
    });
}

void SegmentList::remove(std::uint32_t label) {
    if (label != 0)
        session_.edits.rearrange({.action = Edit::Action::erase, .label = label}, {label}, removal_of(label));
}

void SegmentList::merge(std::uint32_t absorbed, std::uint32_t kept) {
    if (absorbed == kept || absorbed == 0 || kept == 0) return;
    session_.edits.rearrange({.shape = shape::Segment{absorbed, true}, .label = kept}, {absorbed, kept},
                             removal_of(absorbed));
}

void SegmentList::move(std::uint32_t label, int places) {
    session_.edits.change([&](HandEdits& edits) {
        std::vector<LabelName>& names = edits.segments;
        const auto own = std::ranges::find(names, label, &LabelName::label);
        if (own == names.end()) return;
        const auto place = std::clamp<std::ptrdiff_t>(own - names.begin() + places, 0, std::ssize(names) - 1);
        const LabelName name = *own;
        names.erase(own);
        names.insert(names.begin() + place, name);
    });
}

}  // namespace voxwright
