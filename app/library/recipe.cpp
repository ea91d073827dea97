#include <algorithm>

#include "app/engine/catalogue.hpp"
#include "app/library/inside.hpp"
#include "core/pipeline/step_text.hpp"

namespace voxwright::api {

namespace {

bool takes_file_of_voxels(const Parameter& parameter) {
    const auto* file = std::get_if<FileType>(&parameter.type);
    return file != nullptr && file->is_volume;
}

ParameterInfo info_of(const Parameter& parameter) {
    const auto* choice = std::get_if<ChoiceType>(&parameter.type);
    return {.name = parameter.name,
            .type = std::string(parameter.type_name()),
            .initial = text_of(parameter.initial()),
            .help = parameter.help,
            .accepts = parameter.accepts(),
            .choices = choice != nullptr ? choice->words : std::vector<std::string>(),
            .takes_volume = std::holds_alternative<NameType>(parameter.type) || takes_file_of_voxels(parameter)};
}

void add_named(NamedVolumes& volumes, const std::string& name, const DeviceVolume& volume) {
    const auto [entry, is_new] = volumes.emplace(name, volume);
    if (name.empty() || name == original_name || (!is_new && &entry->second.state() != &volume.state()))
        throw voxwright::UsageError("A volume cannot be named '{}', since that name is taken.", name);
}

/// Gives it the name of its parameter, so that messages make sense.
std::string add_unnamed(NamedVolumes& volumes, const std::string& parameter, const DeviceVolume& volume) {
    std::string name = parameter;
    for (int number = 2; volumes.contains(name); ++number) name = parameter + std::to_string(number);
    volumes.emplace(name, volume);
    return name;
}

}  // namespace

std::vector<StepInfo> steps() {
    std::vector<StepInfo> all;
    for (const Step* step : all_steps()) {
        StepInfo& info = all.emplace_back(StepInfo{step->name, step->summary, step->on_masks.text(),
                                                   step->on_labels.text(), static_cast<ResultType>(step->gives)});
        std::ranges::transform(step->parameters, std::back_inserter(info.parameters), info_of);
    }
    return all;
}

Recipe::Recipe() : state_(std::make_shared<State>()) {}

Recipe Recipe::of(const std::vector<std::string>& steps) {
    Recipe recipe;
    recipe.state_ = guarded([&] { return std::make_shared<State>(State{parse_steps(all_steps(), steps)}); });
    return recipe;
}

Recipe Recipe::read(const std::filesystem::path& path) {
    Recipe recipe;
    recipe.state_ = guarded([&] {
        const OpenedRecipe opened = recipe_named(path);
        return std::make_shared<State>(State{enabled_steps(opened.entries), opened.warnings});
    });
    return recipe;
}

Recipe Recipe::then(const Recipe& more) const {
    const auto state = std::make_shared<State>(*state_);
    guarded([&] {
        for (const auto& [name, volume] : more.state_->volumes) add_named(state->volumes, name, volume);
    });
    for (const State::Attachment& own : more.state_->attachments)
        state->attachments.push_back({state->steps.size() + own.step, own.parameter, own.volume});
    state->steps.insert(state->steps.end(), more.state_->steps.begin(), more.state_->steps.end());
    state->warnings = joined(state->warnings, more.state_->warnings);
    Recipe recipe = *this;
    recipe.state_ = state;
    return recipe;
}

Recipe Recipe::then(const std::string& step, const std::map<std::string, Setting>& settings) const {
    const auto state = std::make_shared<State>(*state_);
    const auto value_of = [&](const Parameter& parameter, const Setting& setting) -> Value {
        if (const auto* text = std::get_if<std::string>(&setting)) return parameter.parse(*text);
        const auto* volume = std::get_if<DeviceVolume>(&setting);
        if (volume != nullptr && takes_file_of_voxels(parameter)) {
            state->attachments.push_back({state->steps.size(), parameter.name, *volume});
            return {};
        }
        if (volume != nullptr && std::holds_alternative<NameType>(parameter.type))
            return add_unnamed(state->volumes, parameter.name, *volume);
        if (const auto* model = std::get_if<Model>(&setting); model != nullptr && parameter.made_by != nullptr)
            return TextFile{"the model", model->text};
        const auto* several = std::get_if<NamedVolumes>(&setting);
        if (several == nullptr || !parameter.lists_volumes())
            throw voxwright::UsageError("{} must be {}", parameter.name, parameter.accepts());
        std::vector<std::string> names;
        for (const auto& [name, own] : *several) add_named(state->volumes, names.emplace_back(name), own);
        return join_names(names);
    };
    guarded([&] {
        Invocation invocation(find_step(all_steps(), step));
        Warnings none;
        name_step_in(invocation.step(), none, [&] {
            for (const auto& [key, setting] : settings)
                invocation.set(key, value_of(invocation.step().parameter(key), setting));
        });
        state->steps.push_back(std::move(invocation));
    });
    Recipe recipe = *this;
    recipe.state_ = state;
    return recipe;
}

Recipe Recipe::with(const std::string& name, const DeviceVolume& volume) const {
    const auto state = std::make_shared<State>(*state_);
    guarded([&] { add_named(state->volumes, name, volume); });
    Recipe recipe = *this;
    recipe.state_ = state;
    return recipe;
}

}  // namespace voxwright::api
