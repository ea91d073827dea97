#include "app/engine/project/project.hpp"

#include <algorithm>

#include "app/engine/catalogue.hpp"
#include "classify/steps.hpp"

namespace voxwright {

namespace {

std::optional<Invocation> learner_of(const Project& project) {
    const std::size_t index = project.first_learner();
    return index < project.stack.size() ? std::optional(project.stack[index].invocation) : std::nullopt;
}

std::vector<ProjectLayer> layers_learned_from(const Project& project) {
    Recipe steps = project.steps_before_learning();
    if (const auto learner = learner_of(project)) steps.push_back(*learner);
    std::vector<ProjectLayer> layers = project.layers_taken_by(steps);
    for (ProjectLayer& layer : layers) layer.style = {};
    return layers;
}

}  // namespace

LabelName usual_class(std::uint32_t label) {
    return {label, label == 1 ? "Background" : "Class " + std::to_string(label), label_colour(label), label == 1};
}

const ProjectLayer* Project::find_layer(const std::string& name) const {
    const auto found = std::ranges::find(layers, name, &ProjectLayer::name);
    return found != layers.end() ? &*found : nullptr;
}

ProjectLayer* Project::find_layer(const std::string& name) {
    const auto found = std::ranges::find(layers, name, &ProjectLayer::name);
    return found != layers.end() ? &*found : nullptr;
}

std::vector<ProjectLayer> Project::layers_taken_by(const Recipe& steps) const {
    std::vector<ProjectLayer> taken;
    if (layers.empty()) return taken;
    std::vector<std::string> names;
    for (const Invocation& step : steps) std::ranges::move(volumes_named_by(step), std::back_inserter(names));
    std::ranges::copy_if(layers, std::back_inserter(taken), [&](const ProjectLayer& layer) {
        return !layer.is_result() && std::ranges::count(names, layer.name) > 0;
    });
    return taken;
}

std::string Project::unused_name(const std::string& wanted) const {
    const auto is_taken = [&](const std::string& name) {
        return find_layer(name) != nullptr || std::ranges::any_of(stack, [&](const StackEntry& entry) {
                   return text_of(entry.invocation.value("as")) == name;
               });
    };
    std::string name = layer_name_from(wanted);
    const std::string stem = name.substr(0, 58);
    for (int number = 2; is_taken(name); ++number) name = fmt::format("{}_{}", stem, number);
    return name;
}

void Project::put_class(const LabelName& name) {
    if (name.label == 0 || name.label >= palette_size) return;
    auto place = std::ranges::lower_bound(classes, name.label, {}, &LabelName::label);
    const bool is_new = place == classes.end() || place->label != name.label;
    const bool is_background = is_new ? name.is_background && background() == 0 : place->is_background;
    if (is_new) place = classes.emplace(place);
    const LabelName& segment = name.id.empty() && name.tags.empty() ? *place : name;
    *place = {name.label, name.name, name.colour, is_background, segment.id, segment.tags};
}

std::uint32_t Project::background() const {
    const auto found = std::ranges::find(classes, true, &LabelName::is_background);
    return found != classes.end() ? found->label : 0;
}

void Project::set_background(std::uint32_t label) {
    if (std::ranges::count(classes, label, &LabelName::label) == 0)
        put_class({label, "Background", label_colour(label)});
    for (LabelName& own : classes) own.is_background = own.label == label;
}

void Project::adopt_classes(const std::vector<LabelName>& names) {
    if (strokes.empty() && !names.empty() && names.front().label < palette_size) classes.clear();
    for (const LabelName& name : names) {
        if (std::ranges::count(classes, name.label, &LabelName::label) == 0) put_class(name);
    }
}

void Project::adopt_classes_of(const Invocation& invocation) {
    if (!is_classifier(invocation) || learns_from_strokes(invocation)) return;
    try {
        const Model model = model_of(invocation);
        adopt_classes(model.names);
        if (strokes.empty()) set_background(model.background);
    } catch (const Error&) {
        // The step itself tells of a damaged model.
    }
}

std::vector<RecipeEntry> Project::entries() const {
    std::vector<RecipeEntry> all;
    all.reserve(stack.size());
    for (const StackEntry& entry : stack) all.push_back({entry.invocation, entry.enabled});
    return all;
}

Recipe Project::recipe() const {
    Recipe recipe;
    for (const StackEntry& entry : std::span(stack).first(shown)) {
        if (entry.enabled) recipe.push_back(entry.invocation);
    }
    return recipe;
}

DataType Project::shown_type() const {
    const Recipe steps = recipe();
    return steps.empty() ? DataType::volume : steps.back().step().gives;
}

void Project::set_recipe(const Recipe& recipe) {
    auto next = recipe.begin();
    for (StackEntry& entry : std::span(stack).first(shown)) {
        if (entry.enabled) entry.invocation = *next++;
    }
}

Recipe Project::steps_before_learning() const {
    Recipe before;
    for (const StackEntry& entry : std::span(stack).first(first_learner())) {
        if (entry.enabled && entry.invocation.step().gives == DataType::volume) before.push_back(entry.invocation);
    }
    return before;
}

void Project::keep_model(const Model& model) {
    kept = std::make_shared<KeptModel>(KeptModel{model, strokes, background(), steps_before_learning(),
                                                 learner_of(*this), layers_learned_from(*this)});
}

const Model* Project::kept_model() const {
    return kept && kept->strokes == strokes && kept->background == background() &&
                   kept->before == steps_before_learning() && kept->learner == learner_of(*this) &&
                   kept->layers == layers_learned_from(*this)
               ? &kept->model
               : nullptr;
}

bool Project::follows_time(std::int64_t times_of_scan) const {
    return times_of_scan > 1 || std::ranges::any_of(layers_taken_by(enabled_steps(entries())),
                                                    [](const ProjectLayer& layer) { return layer.times > 1; });
}

std::optional<std::size_t> Project::edits_beyond_shown() const {
    for (std::size_t i = stack.size(); i-- > shown;) {
        if (stack[i].enabled && holds_hand_edits({stack[i].invocation})) return i;
    }
    return std::nullopt;
}

std::size_t Project::first_learner() const {
    const auto learns = [](const StackEntry& entry) { return entry.enabled && learns_from_strokes(entry.invocation); };
    return std::ranges::find_if(stack, learns) - stack.begin();
}

std::vector<NamedFile> Project::second_files() const {
    std::vector<NamedFile> files = files_named_by(entries());
    std::erase_if(files, [embedded = embedded_volumes()](const NamedFile& own) { return embedded.contains(own.name); });
    for (const ProjectLayer& layer : layers) {
        if (!layer.file.empty()) files.push_back({layer.file});
    }
    if (!compared_file.empty()) files.push_back({compared_file});
    return files;
}

std::map<std::string, SourceRef> Project::embedded_volumes() const {
    std::map<std::string, SourceRef> volumes;
    for (const auto& [id, segmentation] : segmentations) {
        volumes[id] = segmentation.whole(time);
        for (std::size_t i = 0; i < segmentation.layers(time).size(); ++i) {
            for (const char* key : {"channel", "layer"})
                volumes[fmt::format("{}@{}={}", id, key, i)] = segmentation.layers(time)[i];
        }
    }
    return volumes;
}

std::int64_t times_of(const Project& project, std::int64_t times_of_scan) {
    for (const ProjectLayer& layer : project.layers) times_of_scan = std::max(times_of_scan, layer.times);
    return times_of_scan;
}

}  // namespace voxwright
