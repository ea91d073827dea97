#include "app/engine/run.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "classify/prediction/probabilities.hpp"
#include "classify/steps.hpp"
#include "core/pipeline/input_kind.hpp"
#include "core/scratch_file.hpp"
#include "core/table.hpp"

namespace voxwright {
namespace {

Graph compile_settled(const Input& input, const Recipe& recipe, const Progress& progress) {
    Inputs sources = input.sources;
    sources.original = settle_kind(sources, input.kind, recipe, progress);
    return compile(recipe, std::move(sources), progress);
}

std::vector<std::string> values_chosen_by(const RunReport::Entry& entry) {
    std::vector<std::string> values;
    for (const Parameter& parameter : entry.step->parameters) {
        if (const auto found = entry.report.findings.find(parameter.name); found != entry.report.findings.end())
            values.push_back(fmt::format("{}:{}={}", entry.step->name, parameter.name, text_of(found->second)));
    }
    return values;
}

/// Null if there is none.
const Stage* last_classifier(const Graph& graph) {
    const auto found = std::find_if(graph.stages().rbegin(), graph.stages().rend(), [](const Stage& stage) {
        return is_classifier(stage.invocation) && stage.step->object;
    });
    return found != graph.stages().rend() ? &*found : nullptr;
}

}  // namespace

CompiledRun::CompiledRun(const Input& input, const Recipe& recipe, const Progress& progress)
    : graph(compile_settled(input, recipe, progress)), whole(input.whole), warnings(input.warnings) {
    std::ranges::copy(graph.inputs().original->header.warnings, std::back_inserter(warnings));
    if (whole && whole->subvolume.is_reduced() && graph.gives() == DataType::table)
        throw Error(
            "The scene shows a reduced overview, whose numbers are not those of the scan; measure the scan itself, "
            "with the scene's recipe.");
}

Warnings RunReport::warnings() const {
    Warnings all;
    for (const Entry& entry : steps) {
        for (const Warning& warning : entry.report.warnings) {
            if (std::ranges::count(all, warning) == 0) all.push_back(warning);
        }
    }
    return all;
}

std::vector<std::string> RunReport::chosen_values() const {
    std::vector<std::string> all;
    for (const Entry& entry : steps) std::ranges::move(values_chosen_by(entry), std::back_inserter(all));
    return all;
}

std::string RunReport::decisions() const {
    std::string text;
    for (const Entry& entry : steps) {
        if (const auto chosen = values_chosen_by(entry); !chosen.empty())
            text += fmt::format("Chosen: {}\n", fmt::join(chosen, " "));
        if (const auto dropped = entry.report.findings.find("dropped"); dropped != entry.report.findings.end())
            text += fmt::format("Particles dropped by {}: {:.0f}\n", entry.step->name, fmt::join(dropped->second, " "));
    }
    return text;
}

Object result_of(std::span<const Stage> stages, const Reports& reports) {
    const auto table_of = [&](const Stage& stage) {
        return stage.invocation.step().gives == DataType::table ? reports.at(stage.step).result.as<Table>() : nullptr;
    };
    std::size_t first = stages.size();
    while (first > 0 && table_of(stages[first - 1])) --first;
    if (first + 1 >= stages.size()) return stages.empty() ? Object() : reports.at(stages.back().step).result;
    Table joined = *table_of(stages[first]);
    for (const Stage& stage : stages.subspan(first + 1)) {
        if (stage.input.volume != stages[first].input.volume)
            throw Error("The last steps give tables of different volumes, which cannot be joined.");
        joined.join(*table_of(stage));
    }
    return Object::of(std::move(joined));
}

RunReport run(Device& device, const CompiledRun& compiled, const VolumeOutput& output, RunSettings settings) {
    const Graph& graph = compiled.graph;
    const ResultNodes& result = graph.result();
    const bool wants_reference = output.wants_reference_image && compiled.header().kind != Kind::intensity;
    const NodeRef reference = wants_reference ? result.reference_image : nullptr;
    const Stage* classifier = output.probabilities.empty() ? nullptr : last_classifier(graph);

    Task task = Task::of(graph, output.file);
    std::vector<NodeRef>& wanted = task.targets.results;
    if (output.use) wanted = {result.shown, result.sample, reference};
    if (classifier != nullptr) wanted.insert(wanted.end(), {classifier->input.volume, classifier->input.sample});
    task.use = [&](const Executor& results) {
        if (classifier != nullptr) {
            write_probabilities(results.object(classifier->step->object).as<TrainedModel>()->model,
                                results.voxels(classifier->input.volume, classifier->input.sample),
                                output.probabilities);
        }
        if (!output.use) return;
        const Slabs under = results.voxels(reference ? reference : result.shown);
        output.use(results.voxels(result.shown, result.sample), reference ? &under : nullptr);
    };
    task.hooks.before = [&](const NodeRef& node, const Plan&, Operands& operands) {
        if (compiled.whole) operands.global_statistics = compiled.whole->statistics_for(device, graph, *node);
    };
    if (settings.spread.scratch_folder.empty()) settings.spread.scratch_folder = scratch_folder_beside(output.file);
    const TaskResult done = perform(device, task, settings.spread, settings.repeats);

    RunReport report{.result = result_of(graph.stages(), done.reports),
                     .grid = compiled.header().grid,
                     .is_in_slabs = done.is_in_slabs};
    for (const Stage& stage : graph.stages())
        report.steps.push_back({&stage.invocation.step(), report_of(stage, done.reports).value_or(StepReport{})});
    if (const auto read = done.reports.find(graph.result(0).volume); read != done.reports.end())
        report.reading_milliseconds = read->second.milliseconds;
    return report;
}

}  // namespace voxwright
