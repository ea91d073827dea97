#include "app/session/layer_editor.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <glm/gtc/quaternion.hpp>

#include "app/engine/layer_volumes.hpp"
#include "app/session/session.hpp"
#include "core/io/files/files.hpp"
#include "core/io/part_name.hpp"

namespace voxwright {

void LayerEditor::add_layers(const std::string& title, std::function<void(NewLayers&, const Progress&)> read) {
    if (!session_.scan.is_open()) return;
    const auto adopt = [this](const std::vector<ProjectLayer>& layers, const Warnings& warnings) {
        if (session_.project.current().layers.size() + layers.size() > ProjectLayer::most)
            return session_.notices.report_error(too_many_layers());
        std::string last;
        session_.project.edit([&](Project& project) {
            for (ProjectLayer layer : layers) {
                last = layer.name = project.unused_name(layer.name);
                project.layers.push_back(layer);
            }
        });
        session_.view.select_layer(last);
        session_.notices.add_warnings(warnings);
    };
    const auto run = [this, adopt, read = std::move(read), open = session_.updater.request().open(),
                      times = session_.project.times(),
                      &worker = session_.backend.worker()](const Progress& progress) -> Scheduler::Delivery {
        NewLayers added(worker.evaluator.volumes(), worker.connection.staging, open, times);
        read(added, progress);
        return [this, adopt, layers = added.layers(), warnings = added.warnings(), scan = open.original] {
            if (scan == session_.scan.volume()) return adopt(layers, warnings);
            session_.notices.report_error("The layer was not added, since another scan is open by now.");
        };
    };
    session_.notices.clear();
    session_.scheduler.add({title, run});
}

void LayerEditor::add_file(const Path& path) {
    add_layers("Opening " + name_of_source(path),
               [path](NewLayers& added, const Progress& progress) { added.add_file(path, "", progress); });
}

void LayerEditor::add_channel(std::int64_t channel) {
    add_layers("Opening a channel",
               [channel, choices = session_.scan.choices()](NewLayers& added, const Progress& progress) {
                   added.add_channel(choices, channel, progress);
               });
}

void LayerEditor::add_result() {
    const StackEntry* entry = session_.project.current().selected();
    if (entry == nullptr || !entry->enabled || entry->invocation.step().gives != DataType::volume)
        return session_.notices.warn("Select a step that gives a volume first.");
    std::string name = text_of(entry->invocation.value("as"));
    if (session_.project.current().find_layer(name) != nullptr) return session_.view.select_layer(name);
    if (session_.project.current().layers.size() >= ProjectLayer::most)
        return session_.notices.report_error(too_many_layers());

    Layers shown = session_.preview.outcome().layers;
    if (shown.labels) shown.intensity = nullptr;
    session_.project.edit([&](Project& project) {
        name = name_result(project, project.shown - 1);
        project.layers.push_back(
            {.name = name, .is_labels = shown.labels != nullptr, .style = style_of_new_layer(shown, project)});
    });
    session_.view.select_layer(name);
}

void LayerEditor::replace_file(const Path& path) {
    const ProjectLayer* layer = session_.view.selected_layer();
    if (layer == nullptr || layer->file.empty()) return;
    const std::string part = layer->file.substr(file_of_part(layer->file).string().size());
    session_.notices.clear();
    session_.project.edit([&](Project& project) {
        project.find_layer(layer->name)->file = std::filesystem::absolute(path).lexically_normal().string() + part;
    });
}

void LayerEditor::remove() {
    const ProjectLayer* layer = session_.view.selected_layer();
    if (layer == nullptr) return;
    const ProjectLayer removed = *layer;
    if (std::ranges::count(
            session_.project.current().layers_taken_by(enabled_steps(session_.project.current().entries())), removed) >
        0)
        return session_.notices.warn(fmt::format("A step takes the layer '{}'; change that step first.", removed.name));
    session_.project.edit([&](Project& project) {
        std::erase(project.layers, removed);
        if (project.measured_layer == removed.name) project.measured_layer.clear();
        if (times_of(project, session_.scan.source().times) == 1) project.time = project.painted_time = 0;
    });
    session_.view.select_layer("");
}

void LayerEditor::rename(const std::string& name) {
    const ProjectLayer* layer = session_.view.selected_layer();
    if (layer == nullptr || layer->name == layer_name_from(name)) return;
    const std::string before = layer->name;
    const std::string after = session_.project.current().unused_name(name);
    session_.project.edit([&](Project& project) {
        project.find_layer(before)->name = after;
        if (project.measured_layer == before) project.measured_layer = after;
        for (StackEntry& entry : project.stack) rename_volume(entry.invocation, before, after);
    });
    session_.view.select_layer(after);
}

void LayerEditor::raise(int places) {
    const ProjectLayer* layer = session_.view.selected_layer();
    if (layer == nullptr) return;
    const std::vector<ProjectLayer>& layers = session_.project.current().layers;
    const std::ptrdiff_t from = layer - layers.data();
    const auto to = std::clamp<std::ptrdiff_t>(from + places, 0, std::ssize(layers) - 1);
    session_.project.restyle([&](Project& project) { std::swap(project.layers[from], project.layers[to]); });
}

bool LayerEditor::can_move() const {
    const ProjectLayer* layer = session_.view.selected_layer();
    return layer != nullptr && !layer->is_result() && !session_.view.selected_voxels().is_empty();
}

Vector3 LayerEditor::resting_middle() const {
    return middle_of(session_.preview.outcome().fused.at(session_.view.selected_layer()->name).resting_grid);
}

Pose LayerEditor::pose() const {
    return can_move() ? Pose::of(session_.view.selected_layer()->motion, resting_middle()) : Pose{};
}

void LayerEditor::set_motion(std::string name, const RigidMotion& motion) {
    const Project& now = session_.project.current();
    if (now.find_layer(name) == nullptr) return;
    const auto change = [&](Project& project) { project.find_layer(name)->motion = motion; };
    // The views move it by themselves, so a slow step need not start again.
    if (now.measurements.empty() && now.layers_taken_by(enabled_steps(now.entries())).empty())
        return session_.project.restyle(change, "motion of a layer");
    session_.project.edit(change, "motion of a layer");
}

void LayerEditor::set_pose(const Pose& pose) {
    if (!can_move()) return;
    const bool rests = pose.degrees == Vector3{} && pose.shift == Vector3{};
    session_.project.end_gesture();
    set_motion(session_.view.selected_layer()->name, rests ? no_motion : pose.motion(resting_middle()));
    session_.project.end_gesture();
}

void LayerEditor::move_by(const RigidMotion& motion) {
    if (can_move()) set_motion(session_.view.selected_layer()->name, motion * session_.view.selected_layer()->motion);
}

void LayerEditor::centre() {
    if (can_move()) set_pose({pose().degrees, middle_of(session_.preview.grid()) - resting_middle()});
}

void LayerEditor::register_to_scan() {
    if (!can_move()) return;
    const ProjectLayer layer = *session_.view.selected_layer();
    const auto run = [this, layer, middle = resting_middle(), open = session_.updater.request().open(),
                      grid = session_.preview.grid(),
                      &worker = session_.backend.worker()](const Progress& progress) -> Scheduler::Delivery {
        const RigidMotion motion = register_layer(worker.evaluator, open, layer, grid, progress);
        const Pose change =
            Pose::of(motion * glm::inverse(layer.motion), Vector3(layer.motion * glm::dvec4(middle, 1)));
        const double angle = glm::degrees(glm::angle(glm::quat_cast(glm::dmat3(change.motion({})))));
        const std::string text =
            fmt::format("Registration moved '{}' by {} and turned it by {:.1f}°.", layer.name,
                        length_text(glm::length(change.shift), grid), std::min(angle, 360 - angle));
        return [this, name = layer.name, motion, text, scan = open.original] {
            if (scan != session_.scan.volume()) return;
            session_.project.end_gesture();
            set_motion(name, motion);
            session_.project.end_gesture();
            session_.notices.inform(text);
        };
    };
    session_.scheduler.add({"Registering " + layer.name, run});
}

}  // namespace voxwright
