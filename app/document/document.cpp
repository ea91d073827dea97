#include "app/document/document.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/document/catalogue.hpp"
#include "classify/steps.hpp"
#include "core/pipeline/transfer.hpp"

namespace voxwright {

namespace {

std::string quantity_of(const Scene& scene) {
    return scene.intensity ? scene.header().quantity : "";
}

template <typename T>
auto iterator_at(std::vector<T>& items, std::size_t index) {
    return items.begin() + static_cast<std::ptrdiff_t>(index);
}

/// How many entries come before the first that turns intensities into something else.
std::size_t entries_before_segmentation(const Work& work, Header header) {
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

Document::Engine::Engine(Connection own, std::function<void()> wake, std::function<void(const std::string&)> fail)
    : connection(std::move(own)),
      evaluator(*connection.device, connection.staging),
      worker(std::move(wake), std::move(fail)) {}

void Document::connect(Connection connection, std::function<void()> wake) {
    engine_ = std::make_unique<Engine>(std::move(connection), std::move(wake), [this](const std::string& sentence) {
        notice_ = {Notice::Level::error, sentence};
        early_slices_ = {};
    });
    notify();
}

void Document::fail_to_connect(const std::string& sentence) {
    connection_failure_ = sentence;
    set_notice({{Notice::Level::error, sentence}});
}

void Document::disconnect() {
    listeners_.clear();
    engine_.reset();
    outcome_ = {};
    early_slices_ = {};
    original_.reset();
}

void Document::poll() {
    if (engine_) engine_->worker.deliver();
    notify();
}

void Document::notify() const {
    for (const auto& listener : listeners_) listener();
}

void Document::set_notice(std::optional<Notice> notice) {
    notice_ = std::move(notice);
    notify();
}

void Document::open(const Path& path) {
    if (!engine_) {
        fail_to_connect(connection_failure_);
        return;
    }
    const auto load = [this, path, &engine = *engine_](const Progress& progress) -> Worker::Delivery {
        const auto reader = open_volume(path, progress.part(0, 0.2));
        engine.connection.staging.check_fits(reader->header().grid.size);
        engine.evaluator.forget();
        const auto volume = std::make_shared<const DeviceVolume>(
            load_volume(*engine.connection.device, *reader, progress.part(0.2, 0.95)));
        const Outcome outcome = engine.evaluator.evaluate({.original = volume}, progress.part(0.95, 1));
        progress.check();
        return [this, path, volume, outcome] { adopt(path, volume, outcome); };
    };
    engine_->worker.add_task({"Opening " + name_of_source(path), load});
    set_notice(std::nullopt);
}

void Document::adopt(const Path& path, std::shared_ptr<const DeviceVolume> original, Outcome outcome) {
    path_ = path;
    original_ = std::move(original);
    history_ = {};
    brush_.reset();
    saved_strokes_.clear();
    outcome_ = std::move(outcome);
    early_slices_ = {};
    strokes_path_ = beside(path, "_strokes.nrrd");
    view_ = View::of(header().grid, automatic_look(outcome_.scene));
    other_looks_.clear();
    if (!header().warnings.empty()) {
        notice_ = {Notice::Level::warning, fmt::format("{}", fmt::join(header().warnings, " "))};
    }
}

void Document::export_result(const Path& path) {
    if (!is_open()) return;
    const auto save = [this, path, wanted = request(),
                       &engine = *engine_](const Progress& progress) -> Worker::Delivery {
        const DeviceVolume volume = engine.evaluator.result(wanted, progress.part(0, 0.3));
        save_volume(*engine.connection.device, volume, *create_volume(path, volume.header), progress.part(0.3, 1));
        return [this, path] { notice_ = {.text = fmt::format("The result is in '{}'.", path.string())}; };
    };
    engine_->worker.add_task({"Exporting " + name_of_source(path), save, true});
    notify();
}

void Document::export_strokes(const Path& path) {
    if (!is_open()) return;
    const auto save = [this, path, strokes = work().strokes,
                       grid = header().grid](const Progress&) -> Worker::Delivery {
        write_volume(path, as_label_volume(flatten(strokes, grid.size), grid));
        return [this, path, strokes] {
            saved_strokes_ = strokes;
            strokes_path_ = path;
            notice_ = {.text = fmt::format("The strokes are in '{}'.", path.string())};
        };
    };
    engine_->worker.add_task({"Exporting " + name_of_source(path), save, true});
    notify();
}

void Document::open_recipe(const Path& path) {
    if (!engine_) return;
    const auto read = [this, path](const Progress&) -> Worker::Delivery {
        return [this, entries = read_recipe(all_steps(), path)] {
            edit([&](Work& changed) {
                changed.stack.clear();
                for (const RecipeEntry& entry : entries)
                    changed.stack.push_back({++last_id_, entry.invocation, entry.enabled});
                changed.shown = entries.size();
            });
        };
    };
    engine_->worker.add_task({"Opening " + name_of_source(path), read});
    notify();
}

void Document::save_recipe(const Path& path) {
    if (!is_open()) return;
    const auto save = [this, path, wanted = request(),
                       &engine = *engine_](const Progress& progress) -> Worker::Delivery {
        write_text(path, recipe_to_text(engine.evaluator.recipe(wanted, progress)));
        return [this, path] { notice_ = {.text = fmt::format("The recipe is in '{}'.", path.string())}; };
    };
    engine_->worker.add_task({"Saving " + name_of_source(path), save, true});
    notify();
}

void Document::cancel_task() {
    if (engine_) engine_->worker.cancel_task();
    notify();
}

void Document::recompute() {
    if (!is_open()) return;
    Request wanted = request();
    wanted.on_early_slices = [this, original = original_, &engine = *engine_](const std::array<Scene, 3>& slices) {
        engine.worker.post([this, original, slices] {
            if (original == original_) early_slices_ = slices;
        });
    };
    const auto evaluate = [this, wanted, &engine = *engine_](const Progress& progress) -> Worker::Delivery {
        return [this, original = wanted.original, outcome = engine.evaluator.evaluate(wanted, progress)] {
            if (original == original_) accept(outcome);
        };
    };
    engine_->worker.set_preview({"Computing", evaluate});
    notify();
}

void Document::accept(Outcome outcome) {
    // The range of a derivative, say, changes with its sigma. The scan's own look stays while it is filtered.
    const std::string before = quantity_of(outcome_.scene);
    const bool follows_values = !before.empty() && view_.look == automatic_look_;
    if (follows_values || quantity_of(outcome.scene) != before) {
        if (!follows_values) other_looks_[before] = view_.look;
        automatic_look_ = automatic_look(outcome.scene);
        const auto kept = other_looks_.extract(quantity_of(outcome.scene));
        view_.look = kept ? kept.mapped() : automatic_look_;
    }
    const Grid framed = grid();
    outcome_ = std::move(outcome);
    early_slices_ = {};
    if (length_of(difference(grid().spacing, framed.spacing)) > 1e-6 * length_of(framed.spacing)) {
        view_.reset_poses(grid());
    }
}

Exhibit Document::exhibit_of(const Scene& scene) const {
    if (quantity_of(scene) == quantity_of(outcome_.scene)) return {scene, view_.look};
    const auto kept = other_looks_.find(quantity_of(scene));
    return {scene, kept != other_looks_.end() ? kept->second : automatic_look(scene)};
}

Display Document::display() const {
    return {outcome_.scene,
            exhibit_of(outcome_.before),
            {exhibit_of(early_slices_[0]), exhibit_of(early_slices_[1]), exhibit_of(early_slices_[2])}};
}

const StepStatus* Document::status_of(StepId id) const {
    const auto found = std::ranges::find(outcome_.steps, id, &StepStatus::id);
    return found != outcome_.steps.end() ? &*found : nullptr;
}

void Document::compare(bool compares) {
    compares_ = compares;
    recompute();
}

void Document::edit(const std::function<void(Work&)>& change, std::string gesture) {
    Work changed = work();
    change(changed);
    if (!is_open() || changed == work()) return;
    history_.record(std::move(changed), std::move(gesture));
    recompute();
}

void Document::undo() {
    history_.undo();
    recompute();
}

void Document::redo() {
    history_.redo();
    recompute();
}

void Document::add_step(const Step& step) {
    Invocation invocation(step);
    for (const Parameter& parameter : step.parameters) {
        const auto* level = std::get_if<LevelType>(&parameter.type);
        if (level == nullptr || !level->suggested || !is_open()) continue;
        const Scene& scene = outcome_.scene;
        invocation.set(
            parameter.name,
            scene.labels ? 1 : rounded_within(scene.intensity->histogram.split(), scene.intensity->histogram.range));
    }
    edit([&](Work& changed) {
        changed.stack.insert(iterator_at(changed.stack, changed.shown), {++last_id_, invocation});
        ++changed.shown;
    });
}

void Document::remove_step(std::size_t index) {
    edit([&](Work& changed) {
        changed.stack.erase(iterator_at(changed.stack, index));
        if (changed.shown > index) --changed.shown;
    });
}

void Document::move_step(std::size_t from, std::size_t to) {
    edit([&](Work& changed) {
        const StackEntry entry = changed.stack.at(from);
        changed.stack.erase(iterator_at(changed.stack, from));
        changed.stack.insert(iterator_at(changed.stack, to), entry);
        changed.shown = to + 1;
    });
}

void Document::enable_step(std::size_t index, bool enabled) {
    edit([&](Work& changed) { changed.stack.at(index).enabled = enabled; });
}

void Document::set_value(StepId id, const std::string& name, Value value) {
    edit(
        [&](Work& changed) {
            const auto entry = std::ranges::find(changed.stack, id, &StackEntry::id);
            if (entry != changed.stack.end()) entry->invocation.set(name, std::move(value));
        },
        fmt::format("{} of {}", name, id));
}

void Document::show(std::size_t entries) {
    if (entries == work().shown || entries > work().stack.size()) return;
    history_.show(entries);
    recompute();
}

void Document::begin_stroke(const SliceAxes& axes, double radius, std::uint8_t label) {
    if (is_open()) brush_.emplace(grid(), axes, radius, label);
}

void Document::extend_stroke(const Vector3& index) {
    if (brush_) brush_->move_to(index);
    notify();
}

void Document::end_stroke() {
    if (!brush_) return;
    const auto stroke = brush_->stroke();
    brush_.reset();
    if (stroke->voxels.empty() || (stroke->label == 0 && work().strokes.empty())) return;
    edit([&](Work& changed) {
        changed.strokes.push_back(stroke);
        show_classifier(changed);
    });
}

void Document::show_classifier(Work& work) {
    auto learner = std::ranges::find_if(work.stack, learns_from_strokes, &StackEntry::invocation);
    if (learner == work.stack.end()) {
        learner = work.stack.insert(iterator_at(work.stack, entries_before_segmentation(work, header())),
                                    {++last_id_, Invocation(classify_step)});
        work.shown = 0;
    }
    learner->enabled = true;
    work.shown = std::max<std::size_t>(work.shown, learner - work.stack.begin() + 1);
}

void Document::clear_strokes() {
    edit([](Work& changed) { changed.strokes.clear(); });
}

Strokes Document::visible_strokes() const {
    Strokes strokes = work().strokes;
    if (brush_) strokes.push_back(brush_->stroke());
    return strokes;
}

void Document::hide_class(std::uint8_t label, bool hidden) {
    if (hidden_classes_[label] == hidden) return;
    hidden_classes_[label] = hidden;
    recompute();
}

void Document::change_view(const std::function<void(View&)>& change) {
    change(view_);
    notify();
}

}  // namespace voxwright
