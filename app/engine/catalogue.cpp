#include "app/engine/catalogue.hpp"

#include <algorithm>

#include "app/engine/migration.hpp"
#include "classify/steps.hpp"
#include "core/io/formats.hpp"
#include "core/pipeline/recipe_file.hpp"
#include "core/text.hpp"
#include "filters/editing/retouch.hpp"
#include "filters/morphometry/morphometry.hpp"
#include "filters/steps.hpp"

namespace voxwright {

const StepList& all_steps() {
    static const StepList steps = [] {
        StepList joined = filter_steps();
        joined.insert(joined.end(), classify_steps().begin(), classify_steps().end());
        return joined;
    }();
    return steps;
}

Invocation treating_as(Kind kind, const Value& from, const Value& as) {
    Invocation invocation(find_step(all_steps(), "treat-as"));
    invocation.set("kind", std::string(name_of(kind)));
    invocation.set("from", from);
    invocation.set("as", as);
    return invocation;
}

Recipe ending_in(Recipe recipe, const Invocation& last) {
    if (recipe.empty() || recipe.back().step().gives != last.step().gives) recipe.push_back(last);
    return recipe;
}

Recipe measuring_phases(Recipe recipe, const std::vector<std::string>& measures) {
    const auto own = std::ranges::find_if(recipe, measures_phases, &Invocation::step);
    const Invocation last = own != recipe.end() ? *own : Invocation(morphometry_step);
    recipe.erase(own, recipe.end());
    while (!recipe.empty() && recipe.back().step().gives != DataType::volume) recipe.pop_back();
    recipe.push_back(last);
    for (const std::string& measure : measures) {
        if (std::ranges::count(optional_measures, measure) == 0) {
            throw UsageError("There is no measure '{}'; use {}.", measure,
                             list_alternatives({optional_measures.begin(), optional_measures.end()}));
        }
        recipe.back().set(measure, "true");
    }
    return recipe;
}

bool holds_hand_edits(const Recipe& recipe) {
    return std::ranges::any_of(recipe, [](const Invocation& step) {
        const auto edits = applies_edits(step) ? step.object<HandEdits>("edits") : nullptr;
        return edits ? edits->holds_work() : applies_edits(step);
    });
}

std::vector<RecipeEntry> without_painting(const std::vector<RecipeEntry>& entries) {
    std::vector<RecipeEntry> rest;
    for (const auto& [invocation, enabled] : entries) {
        if (invocation.step().gives != DataType::volume && learns_from_strokes(invocation)) continue;
        if (!applies_edits(invocation)) {
            rest.push_back({invocation, enabled});
        } else if (invocation.find<std::string>("from") != nullptr || invocation.find<std::string>("as") != nullptr) {
            rest.push_back({treating_as(Kind::labels, invocation.value("from"), invocation.value("as")), enabled});
        }
    }
    return rest;
}

std::vector<Path> files_of_steps(const Recipe& recipe) {
    std::vector<Path> files;
    for (const Invocation& invocation : recipe) {
        for (const Parameter* parameter : invocation.step().all_parameters()) {
            const auto* type = std::get_if<NameType>(&parameter->type);
            if (type == nullptr || !type->or_file) continue;
            for (const std::string& name : parameter->names_in(invocation.value(parameter->name)))
                std::ranges::move(files_of_volume(name), std::back_inserter(files));
        }
    }
    return files;
}

OpenedRecipe recipe_named(const std::string& name, const RecipeSubject& subject) {
    std::error_code ignored;
    const auto built_in =
        std::filesystem::is_regular_file(name, ignored) ? std::nullopt : built_in_recipe(all_steps(), name);
    if (built_in) return {*built_in};
    const StoredRecipe stored = read_recipe(all_steps(), name);
    OpenedRecipe opened{stored.entries};
    if (const auto warning = outside_files_warning(name, files_named_by(stored.entries)))
        opened.warnings.emplace_back(*warning);
    if (holds_hand_edits(enabled_steps(stored.entries)))
        opened.warnings.emplace_back(
            fmt::format("'{}' holds hand edits, which are right only on the scan that they were made on.", name));
    if (stored.version > 1) return opened;
    FormerVolume input =
        subject.volume.empty() ? FormerVolume() : FormerVolume::of_file(subject.volume, subject.options, !subject.kind);
    input.kind = subject.kind.value_or(input.kind);
    Migration migration = migrate_steps(stored.entries, input);
    if (subject.needs_labels && input.looks_like_labels && migration.result_kind == Kind::intensity) {
        // No step segments, so the input is labels from the start.
        input.kind = Kind::labels;
        input.looks_like_labels = false;
        migration = migrate_steps(stored.entries, input);
    }
    opened.entries = migration.entries;
    if (const auto warning = migration.warning(name)) opened.warnings.emplace_back(*warning);
    return opened;
}

}  // namespace voxwright
