#include "core/pipeline/recipe_file.hpp"

#include <cmath>
#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/embedded.hpp"
#include "core/io/own_format.hpp"
#include "core/text.hpp"

namespace voxwright {

namespace {

constexpr OwnFormat recipe_format{.noun = "recipe", .version = 2};

/// Only the file's own name is stored, since the folders on the way to it may be named after a patient.
Json to_json(const VolumeFile& file) {
    const Volume& volume = *file.volume;
    Json values = Json::array();
    for (std::int64_t offset = 0; offset < voxel_count(volume.size()); ++offset) {
        const double value = volume.at(voxel_at(offset, volume.size()));
        values.push_back(std::isinf(value) ? Json(value > 0 ? "inf" : "-inf") : json_number(value));
    }
    return {{"name", name_of_source(file.name)},
            {"type", name_of(volume.header().type)},
            {"size", volume.size()},
            {"values", values}};
}

Json to_json(const Value& value) {
    return std::visit(
        Overloaded{[](std::monostate) { return Json(); }, [](double number) { return json_number(number); },
                   [](const TextFile& file) {
                       return Json{{"name", name_of_source(file.name)}, {"text", file.text}};
                   },
                   [](const VolumeFile& file) { return to_json(file); },
                   [&](const auto&) { return Json(text_of(value)); }},
        value);
}

double voxel_from(const Json& stored, VoxelType type) {
    const double infinity = highest_value(VoxelType::float32);
    const double value = stored.is_null()   ? std::nan("")
                         : stored == "inf"  ? infinity
                         : stored == "-inf" ? -infinity
                                            : stored.get<double>();
    if (type != VoxelType::float32 &&
        (value != std::floor(value) || value < lowest_value(type) || value > highest_value(type))) {
        throw Error("an embedded volume holds a value that is not {}", name_of(type));
    }
    return value;
}

VolumeFile volume_from(const Json& stored) {
    const auto size = stored.at("size").get<Index3>();
    const auto type = voxel_type_named(stored.at("type").get<std::string>());
    const Json& values = stored.at("values");
    if (!type || std::ranges::min(size) < 1 || std::ranges::max(size) > largest_attached_side ||
        std::ssize(values) != voxel_count(size)) {
        throw Error("an embedded volume has a wrong type, size or number of values");
    }
    const auto volume = std::make_shared<Volume>(Header{.type = *type, .grid = {.size = size}});
    for (std::int64_t offset = 0; offset < voxel_count(size); ++offset) {
        volume->set(voxel_at(offset, size), voxel_from(values.at(offset), *type));
    }
    return {stored.at("name").get<std::string>(), volume};
}

Value value_from(const Parameter& parameter, const Json& stored) {
    if (stored.is_null()) return parameter.initial();
    if (const auto* file = std::get_if<FileType>(&parameter.type)) {
        if (file->is_volume) return volume_from(stored);
        return TextFile{stored.at("name").get<std::string>(), stored.at("text").get<std::string>()};
    }
    const std::string text = stored.is_number() ? stored.dump() : stored.get<std::string>();
    return parameter.parse(std::holds_alternative<NameType>(parameter.type) ? text : lower_case(text));
}

RecipeEntry entry_from(const StepList& steps, const Json& stored) {
    const std::string name = lower_case(stored.at("step").get<std::string>());
    if (std::ranges::count(steps, name, &Step::name) == 0) throw Error("there is no step '{}'", name);
    RecipeEntry entry{Invocation(find_step(steps, name)), stored.value("enabled", true)};
    for (const auto& [key, value] : stored.items()) {
        if (key == "step" || key == "enabled") continue;
        try {
            entry.invocation.set(key, value_from(entry.invocation.step().parameter(key), value));
        } catch (const Error& cause) {
            throw Error("in step {}, {}", name, cause.what());
        }
    }
    return entry;
}

StoredRecipe recipe_from_text(const StepList& steps, const std::string& text, const std::string& name) {
    StoredRecipe recipe;
    try {
        recipe_format.read(text, name, [&](const Json& stored) {
            recipe = {entries_from(steps, stored.at("steps")), stored.at("version").get<int>()};
        });
    } catch (const Error& cause) {
        throw Error("Nothing was run, since {}.", cause.what());
    }
    return recipe;
}

}  // namespace

std::vector<RecipeEntry> entries_from(const StepList& steps, const Json& stored) {
    std::vector<RecipeEntry> entries;
    for (const Json& entry : stored.get_ref<const Json::array_t&>()) entries.push_back(entry_from(steps, entry));
    return entries;
}

Json json_of(const std::vector<RecipeEntry>& entries) {
    Json stored = Json::array();
    for (const auto& [invocation, enabled] : entries) {
        Json& entry = stored.emplace_back(Json{{"step", invocation.step().name}, {"enabled", enabled}});
        for (const Parameter* parameter : invocation.step().all_parameters()) {
            entry[parameter->name] = to_json(invocation.value(parameter->name));
        }
    }
    return stored;
}

namespace {

void for_each_file(std::vector<RecipeEntry>& entries,
                   const std::function<void(std::string& name, VolumeUse use)>& visit) {
    std::vector<std::string> kept{"input"};
    for (auto& [invocation, enabled] : entries) {
        for (const Parameter* parameter : invocation.step().all_parameters()) {
            const auto* type = std::get_if<NameType>(&parameter->type);
            if (type == nullptr || !type->or_file) continue;
            std::vector<std::string> names = parameter->names_in(invocation.value(parameter->name));
            for (std::string& name : names) {
                if (name.find_first_of("./") != std::string::npos && std::ranges::count(kept, name) == 0)
                    visit(name, type->use);
            }
            if (!names.empty())
                invocation.set(parameter->name, parameter->lists_volumes() ? join_names(names) : Value(names.front()));
        }
        kept.push_back(text_of(invocation.value("as")));
    }
}

}  // namespace

void rename_files(std::vector<RecipeEntry>& entries, const std::function<std::string(const std::string&)>& renamed) {
    for_each_file(entries, [&](std::string& name, VolumeUse) { name = renamed(name); });
}

std::vector<NamedFile> files_named_by(std::vector<RecipeEntry> entries) {
    std::vector<NamedFile> files;
    for_each_file(entries, [&](const std::string& name, VolumeUse use) { files.push_back({name, use}); });
    return files;
}

Path folder_of_stored(const Path& path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path)).parent_path();
}

std::string path_from(const Path& folder, const Path& file) {
    const Path whole = std::filesystem::absolute(file);
    return Path(".") /
           (std::filesystem::weakly_canonical(whole.parent_path()) / whole.filename()).lexically_relative(folder);
}

std::optional<std::string> outside_files_warning(const Path& stored, const std::vector<NamedFile>& files) {
    std::set<std::string> outside;
    for (const NamedFile& file : files) {
        std::error_code ignored;
        const Path target = std::filesystem::weakly_canonical(std::filesystem::absolute(file.name), ignored);
        const Path way = target.lexically_relative(folder_of_stored(stored));
        if (!way.empty() && *way.begin() == "..") outside.insert(target);
    }
    if (outside.empty()) return std::nullopt;
    return fmt::format("'{}' reads from outside its own folder: '{}'.", stored.string(), fmt::join(outside, "', '"));
}

std::string recipe_to_text(std::vector<RecipeEntry> entries, const Path& path) {
    rename_files(entries, [&](const std::string& name) { return path_from(folder_of_stored(path), name); });
    Json stored = recipe_format.start();
    stored["steps"] = json_of(entries);
    return json_text(stored);
}

StoredRecipe read_recipe(const StepList& steps, const Path& path) {
    StoredRecipe recipe = recipe_from_text(steps, read_text(path), path);
    // Version 1 names its files from the working folder.
    if (recipe.version > 1)
        rename_files(recipe.entries,
                     [&](const std::string& name) { return (folder_of_stored(path) / name).lexically_normal(); });
    return recipe;
}

std::optional<std::vector<RecipeEntry>> built_in_recipe(const StepList& steps, const std::string& name) {
    const auto found = embedded_files().find("resources/recipes/" + name + ".json");
    if (found == embedded_files().end()) return std::nullopt;
    return recipe_from_text(steps, std::string(found->second), name).entries;
}

Recipe enabled_steps(const std::vector<RecipeEntry>& entries) {
    Recipe recipe;
    for (const RecipeEntry& entry : entries) {
        if (entry.enabled) recipe.push_back(entry.invocation);
    }
    return recipe;
}

}  // namespace voxwright
