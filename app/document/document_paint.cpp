// Strokes, their classes, and the files that they come from.

#include <algorithm>

#include "app/document/document.hpp"
#include "classify/label_file.hpp"
#include "classify/retouch.hpp"
#include "core/io/formats.hpp"
#include "core/io/segments.hpp"

namespace voxwright {

namespace {

void put_class(Work& work, const LabelName& name) {
    if (name.label == 0 || name.label >= palette_size) return;
    auto place = std::ranges::lower_bound(work.classes, name.label, {}, &LabelName::label);
    if (place == work.classes.end() || place->label != name.label) place = work.classes.emplace(place);
    *place = name;
}

/// The classes that nothing was painted with give way to those of a result.
void adopt_classes(Work& work, const std::vector<LabelName>& names) {
    const bool is_painted = !work.strokes.empty() || !work.touch_ups.empty();
    if (!is_painted && !names.empty() && names.front().label < palette_size) work.classes.clear();
    for (const LabelName& name : names) {
        if (std::ranges::count(work.classes, name.label, &LabelName::label) == 0) put_class(work, name);
    }
}

bool holds_touch_ups(const StackEntry& entry) {
    return takes_touch_ups(entry.invocation);
}

void thaw(Work& work) {
    work.shown -= std::ranges::count_if(std::span(work.stack).first(work.shown), holds_touch_ups);
    std::erase_if(work.stack, holds_touch_ups);
}

}  // namespace

void Document::begin_stroke(std::optional<int> through, double radius, std::uint8_t label) {
    if (is_open()) brush_.emplace(grid(), through, radius, label);
}

void Document::extend_stroke(const std::function<void(Brush&)>& move) {
    if (brush_) move(*brush_);
    notify();
}

void Document::end_stroke() {
    if (!brush_) return;
    const auto stroke = brush_->stroke();
    brush_.reset();
    if (stroke->voxels.empty() || (stroke->label == 0 && work().strokes.empty() && !work().is_frozen())) return;
    edit([&](Work& changed) {
        if (changed.is_frozen()) {
            changed.touch_ups.push_back(stroke);
            changed.shown = std::max<std::size_t>(
                changed.shown, std::ranges::find_if(changed.stack, holds_touch_ups) - changed.stack.begin() + 1);
        } else {
            changed.strokes.push_back(stroke);
            show_classifier(changed);
        }
    });
}

void Document::clear_strokes() {
    edit([](Work& changed) { (changed.is_frozen() ? changed.touch_ups : changed.strokes).clear(); });
}

Strokes Document::visible_strokes() const {
    Strokes strokes = work().is_frozen() ? Strokes() : work().strokes;
    if (!brush_) return strokes;
    strokes.push_back(brush_->stroke());
    if (work().is_frozen() && strokes.back()->label == 0) {
        // No stroke lies here to vanish under the eraser, so it leaves a trace in the colour of no class.
        Stroke trace = *strokes.back();
        trace.label = palette_size - 1;
        strokes.back() = std::make_shared<Stroke>(std::move(trace));
    }
    return strokes;
}

void Document::freeze(bool freezes) {
    const auto& labels = outcome_.scene.labels;
    if (freezes && !labels) return set_notice({{Notice::Level::warning, "There are no labels to freeze yet."}});
    edit([&](Work& changed) {
        thaw(changed);
        if (!freezes) return;
        const Header& header = labels->header;
        adopt_classes(changed, header.names.empty() ? std::vector{name_of_label(header, 1)} : header.names);
        insert_after_shown(changed, Invocation(retouch_step));
    });
}

void Document::set_class(const LabelName& name) {
    edit([&](Work& changed) { put_class(changed, name); }, "class " + std::to_string(name.label));
}

void Document::import_strokes(const Path& path) {
    if (!is_open()) return;
    import_file(path, [this, path, grid = header().grid](const Progress&) -> Worker::Delivery {
        const NamedStrokes found = read_strokes(path, grid);
        return [this, grid, names = found.names, strokes = as_strokes(found.painted, grid.size)] {
            if (grid != header().grid)
                return set_notice(
                    {{Notice::Level::error, "The strokes were not added, since another scan is open by now."}});
            edit([&](Work& changed) {
                thaw(changed);
                adopt_classes(changed, names);
                for (const auto& stroke : strokes) {
                    if (std::ranges::count(changed.classes, stroke->label, &LabelName::label) == 0)
                        put_class(changed, usual_class(stroke->label));
                    changed.strokes.push_back(stroke);
                }
                show_classifier(changed);
            });
        };
    });
}

void Document::open_labels(const Path& path) {
    import_file(path, [this, path](const Progress&) -> Worker::Delivery {
        const Volume labels = read_volume(path);
        std::vector<LabelName> names;
        for (const auto& [label, extent] : label_extents(labels)) {
            if (label < palette_size) names.push_back(name_of_label(labels.header(), label));
        }
        Invocation step(labels_step);
        step.set("file", std::filesystem::absolute(path).string());
        return [this, names, step] {
            edit([&](Work& changed) {
                thaw(changed);
                adopt_classes(changed, names);
                insert_after_shown(changed, step);
                insert_after_shown(changed, Invocation(retouch_step));
            });
        };
    });
}

}  // namespace voxwright
