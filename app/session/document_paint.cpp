// Strokes, their classes, and the files that they come from.

#include <algorithm>

#include "app/session/document.hpp"
#include "classify/steps.hpp"
#include "core/io/formats.hpp"
#include "core/io/nrrd/segments.hpp"
#include "filters/labels/label_file.hpp"
#include "filters/painting/retouch.hpp"

namespace voxwright {

namespace {

bool takes_painted_touch_ups(const StackEntry& entry) {
    return takes_touch_ups(entry.invocation);
}

void thaw(Project& work) {
    work.shown -= std::ranges::count_if(std::span(work.stack).first(work.shown), takes_painted_touch_ups);
    std::erase_if(work.stack, takes_painted_touch_ups);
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
    const bool corrects_model = !work().is_frozen() && shows_chosen_model();
    const bool erases_nothing = stroke->label == 0 && work().strokes.empty() && !work().is_frozen() && !corrects_model;
    if (stroke->voxels.empty() || erases_nothing) return;
    if (corrects_model)
        notice_ = {.text =
                       "The labels come from a model, so the brush touches them up. To train anew, remove the model "
                       "from the step Classify, and untick Freeze."};
    edit([&](Project& changed) {
        if (corrects_model) add_touch_up_step(changed);
        if (changed.is_frozen()) {
            changed.touch_ups.push_back(stroke);
            changed.shown =
                std::max<std::size_t>(changed.shown, std::ranges::find_if(changed.stack, takes_painted_touch_ups) -
                                                         changed.stack.begin() + 1);
        } else {
            changed.strokes.push_back(stroke);
            show_classifier(changed);
        }
    });
}

void Document::clear_strokes() {
    edit([](Project& changed) { (changed.is_frozen() ? changed.touch_ups : changed.strokes).clear(); });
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
    const auto& labels = outcome_.layers.labels;
    if (freezes && !labels) return set_notice({{Notice::Level::warning, "There are no labels to freeze yet."}});
    edit([&](Project& changed) { freezes ? add_touch_up_step(changed) : thaw(changed); });
}

void Document::add_touch_up_step(Project& work) {
    thaw(work);
    const Header& header = outcome_.layers.labels->header;
    work.adopt_classes(header.names.empty() ? std::vector{name_of_label(header, 1)} : header.names);
    insert_after_shown(work, Invocation(retouch_step));
}

bool Document::shows_chosen_model() const {
    const Recipe recipe = work().recipe();
    // The model on a part of a large scan only stands in for the strokes on the part before.
    return !whole_ && outcome_.layers.labels && std::ranges::any_of(recipe, is_classifier) &&
           std::ranges::none_of(recipe, learns_from_strokes);
}

void Document::set_class(const LabelName& name) {
    edit([&](Project& changed) { changed.put_class(name); }, "class " + std::to_string(name.label));
}

void Document::set_background(std::uint32_t label) {
    edit([&](Project& changed) { changed.set_background(label); });
}

void Document::import_strokes(const Path& path) {
    if (!is_open()) return;
    import_file(path, [this, path, grid = header().grid](const Progress&) -> Worker::Delivery {
        NamedStrokes found = read_strokes(path, grid);
        const std::uint32_t background = background_among(found.names);
        for (LabelName& name : found.names) name.is_background = name.label == background;
        return [this, grid, names = found.names, warnings = found.warnings,
                strokes = as_strokes(found.painted, grid.size)] {
            if (grid != header().grid)
                return set_notice(
                    {{Notice::Level::error, "The strokes were not added, since another scan is open by now."}});
            warn(warnings);
            edit([&](Project& changed) {
                thaw(changed);
                changed.adopt_classes(names);
                for (const auto& stroke : strokes) {
                    if (std::ranges::count(changed.classes, stroke->label, &LabelName::label) == 0)
                        changed.put_class(usual_class(stroke->label));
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
            if (label < palette_size) names.emplace_back(name_of_label(labels.header(), label)).is_background = false;
        }
        Invocation step(labels_step);
        step.set("file", std::filesystem::absolute(path).string());
        return [this, names, step] {
            edit([&](Project& changed) {
                thaw(changed);
                changed.adopt_classes(names);
                insert_after_shown(changed, step);
                insert_after_shown(changed, Invocation(retouch_step));
            });
        };
    });
}

}  // namespace voxwright
