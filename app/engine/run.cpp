#include "app/engine/run.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "app/engine/layer_results.hpp"
#include "classify/prediction/probabilities.hpp"
#include "classify/steps.hpp"
#include "core/pipeline/input_kind.hpp"
#include "core/pipeline/volume_loading.hpp"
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

/// Steps on the merged layers would miss the voxels that other segments cover, and so would whatever takes their
/// result.
void check_second_inputs(const Graph& graph) {
    for (const Stage& stage : graph.stages()) {
        const SourceRef& origin = stage.result.origin;
        const bool works_on_merged = origin->may_overlap() && (origin == stage.input.origin || origin->stage) &&
                                     stage.result.volume != stage.input.volume;
        if (!works_on_merged || std::ranges::none_of(graph.stages(), [&](const Stage& later) {
                return later.step->other == stage.result.shown;
            }))
            continue;
        throw Error(
            "The result of the step {} cannot be a second volume, since its segments overlap; pick one layer, as in "
            "'{}@layer=0'.",
            stage.invocation.step().name, origin->name);
    }
}

RunReport run_graph(Device& device, const CompiledRun& compiled, const Graph& graph, const VolumeOutput& output,
                    const RunSettings& settings) {
    const ResultNodes& result = graph.result();
    const bool wants_reference = output.wants_reference_image && compiled.header().kind != Kind::intensity;
    const NodeRef reference = wants_reference ? result.reference_image : nullptr;
    const Stage* classifier = output.probabilities.empty() ? nullptr : last_classifier(graph);

    Task task = Task::of(graph, output.file);
    std::vector<NodeRef>& wanted = task.targets.results;
    if (output.use) wanted = {result.shown, result.sample, reference};
    wanted.insert(wanted.end(), output.nodes.begin(), output.nodes.end());
    if (classifier != nullptr) task.targets.add_inputs_of(*classifier);
    task.allows_slabs = settings.allows_slabs;
    task.use = [&](const Executor& results) {
        if (classifier != nullptr) {
            write_probabilities(results.object(classifier->step->object).as<TrainedModel>()->model,
                                results.voxels(classifier->input.volume, classifier->input.sample),
                                output.probabilities, results.further_of(*classifier->step));
        }
        if (output.use_nodes) output.use_nodes(results);
        if (!output.use) return;
        const Slabs under = results.voxels(reference ? reference : result.shown);
        output.use(results.voxels(result.shown, result.sample), reference ? &under : nullptr);
    };
    task.hooks.before = [&](const NodeRef& node, const Plan&, Operands& operands) {
        if (compiled.whole) operands.global_statistics = compiled.whole->statistics_for(device, graph, *node);
    };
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

/// A warning that not all layers give tells which does.
RunReport joined_reports(const std::vector<RunReport>& layers) {
    RunReport all{.grid = layers.front().grid};
    for (std::size_t layer = 0; layer < layers.size(); ++layer) {
        all.is_in_slabs |= layers[layer].is_in_slabs;
        all.reading_milliseconds += layers[layer].reading_milliseconds;
        for (const RunReport::Entry& entry : layers[layer].steps) {
            for (Warning& warning : all.steps.emplace_back(entry).report.warnings) {
                const auto gives_it = [&](const RunReport& own) {
                    return std::ranges::count(own.warnings(), warning) > 0;
                };
                if (!std::ranges::all_of(layers, gives_it))
                    warning = fmt::format("Layer {}: {}", layer, warning.sentence());
            }
        }
    }
    return all;
}

/// Hands the layers' results to `output.use` as one volume. The merged graph supplies the reference image.
void use_layers(Device& device, const CompiledRun& compiled, const LayerResults& results, const VolumeOutput& output,
                const RunSettings& settings, RunReport& report) {
    const Progress checks{.should_stop = settings.spread.progress.should_stop};
    const std::shared_ptr<LayeredReader> merged = results.volumes(checks);
    if (!output.is_for_display) results.check_merges(*merged, "a volume in memory");
    report.display_warnings = merged->overlap_warnings(checks);
    const auto use = [&](const Slabs& volume, const Slabs* reference_image) {
        output.use(load_beside(volume, merged), reference_image);
    };
    run_graph(device, compiled, compiled.graph, {.use = use, .wants_reference_image = output.wants_reference_image},
              settings);
}

RunReport run_layers(Device& device, const CompiledRun& compiled, const VolumeOutput& output,
                     const RunSettings& settings) {
    const Spread& spread = settings.spread;
    const Progress checks{.should_stop = spread.progress.should_stop};
    const bool is_first_rank = spread.ranks->own() == 0;
    const bool gives_volume = !output.file.empty() || output.use;
    if (gives_volume) check_joinable(compiled.header(), compiled.layered->name);
    // A file that cannot be written fails before any work. Opening a pipe only to try it would end its reader.
    if (std::error_code ignored;
        !output.file.empty() && is_first_rank && !std::filesystem::is_other(output.file, ignored))
        create_volume(output.file, compiled.header());

    LayerResults results(compiled.layered, spread.scratch_folder);
    VolumeOutput keep;
    if (gives_volume || compiled.graph.gives() == DataType::table)
        keep.use = [&](const Slabs& volume, const Slabs*) { results.add(volume, checks); };
    std::vector<RunReport> reports;
    std::vector<Object> objects;
    for (const Graph& graph : compiled.layers) {
        RunSettings own = settings;
        own.spread.progress = spread.progress.share(reports.size(), compiled.layers.size() + 1);
        objects.push_back(reports.emplace_back(run_graph(device, compiled, graph, keep, own)).result);
    }

    RunReport report = joined_reports(reports);
    if (is_first_rank) {
        report.result = results.joined(objects, checks);
        if (output.use) use_layers(device, compiled, results, output, settings, report);
        if (!output.file.empty()) results.write(output.file, spread.progress.share(reports.size(), reports.size() + 1));
    }
    spread.ranks->meet();
    return report;
}

}  // namespace

CompiledRun::CompiledRun(const Input& input, const Recipe& recipe, const Progress& progress)
    : graph(compile_settled(input, recipe, progress)), whole(input.whole), warnings(input.warnings) {
    // Settling the kind may have given the original another source.
    const SourceRef origin =
        graph.result().origin == graph.inputs().original ? input.sources.original : graph.result().origin;
    if (origin->layer_count() > 1 && graph.gives() != DataType::model) layered = origin;
    for (Input own = input; layered && layers.size() < layered->layer_count();) {
        own.sources = inputs_of_layer(input.sources, layered, layers.size());
        layers.push_back(compile_settled(own, recipe, progress));
    }
    const Graph& first = layered ? layers.front() : graph;
    check_second_inputs(first);
    std::ranges::copy(first.inputs().original->header.warnings, std::back_inserter(warnings));
    if (whole && whole->subvolume.is_reduced() && graph.gives() == DataType::table)
        throw Error(
            "The scene shows a reduced overview, whose numbers are not those of the scan; measure the scan itself, "
            "with the scene's recipe.");
}

Warnings RunReport::warnings() const {
    Warnings all = display_warnings;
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
    if (settings.spread.scratch_folder.empty()) settings.spread.scratch_folder = scratch_folder_beside(output.file);
    const bool shows_intensities = output.is_for_display && compiled.header().kind == Kind::intensity;
    if (!compiled.layered || shows_intensities) return run_graph(device, compiled, compiled.graph, output, settings);
    return run_layers(device, compiled, output, settings);
}

}  // namespace voxwright
