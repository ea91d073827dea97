#include "app/engine/structure.hpp"

#include <algorithm>

#include "filters/morphometry/morphometry.hpp"

namespace voxwright {

std::optional<std::size_t> structure_entry(const Project& project) {
    const auto found = std::ranges::find_if(project.stack, [](const StackEntry& entry) {
        return entry.enabled && measures_phases(entry.invocation.step());
    });
    return found != project.stack.end() ? std::optional<std::size_t>(found - project.stack.begin()) : std::nullopt;
}

Structure structure_of(Evaluator& evaluator, OpenProject open, const Progress& progress) {
    const std::optional<std::size_t> entry = structure_entry(open.project);
    if (entry) open.project.shown = *entry + 1;
    try {
        Evaluation evaluation = evaluator.evaluate(open, progress);
        evaluation.check();
        if (entry) {
            Structure found{evaluator.object_of(evaluation, Invocation(morphometry_step), progress).as<Table>(),
                            evaluation.steps.back().notes};
            const auto changes_phases = [](const StackEntry& own) {
                return own.enabled && own.invocation.step().gives == DataType::volume &&
                       !maps_phase(own.invocation.step());
            };
            if (std::ranges::any_of(std::span(open.project.stack).subspan(*entry), changes_phases))
                found.notes.emplace_back(
                    "These numbers leave out the steps after Morphometry; move it to the end to include them.");
            return found;
        }
        // A map is no segmentation, so the phases are those before it.
        while (evaluation.count > 0 && (evaluation.gives() != DataType::volume ||
                                        maps_phase(evaluation.graph.stages()[evaluation.count - 1].invocation.step())))
            --evaluation.count;
        if (!holds_phases(evaluation.graph.result(evaluation.count).shown->header())) return {};
        return {evaluator.object_of(evaluation, Invocation(morphometry_step), progress).as<Table>()};
    } catch (const Error& failure) {
        return {nullptr, {failure.what()}};
    }
}

}  // namespace voxwright
