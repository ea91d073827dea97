#include "app/engine/batch.hpp"

#include "core/io/formats.hpp"
#include "core/io/stated_kind.hpp"
#include "core/pipeline/input_kind.hpp"

namespace voxwright {
namespace {

/// The user has not named this file, so only what may be an earlier result is replaced.
void spare_other_scan(const Path& result, const Header& header) {
    Header present;
    try {
        present = inspected_header(*open_volume(result));
    } catch (const Error&) {
        return;  // there is no volume of that name
    }
    if (stated_kind(header) && !stated_kind(present) && present.appearance == Appearance::grey_scan) {
        throw Error("Its result would replace the scan '{}'; choose another folder (or give --overwrite).",
                    result.string());
    }
}

}  // namespace

ScanOutcome process_scan(Device& device, const Batch& batch, const TableFiles& tables, const std::string& scan,
                         const Path& result, const RunSettings& settings) {
    ScanOutcome outcome;
    try {
        const Progress checks{.should_stop = settings.spread.progress.should_stop};
        Input input = Input::of_volume(scan, batch.options, checks);
        input.kind = batch.kind;
        input.sources.volumes = batch.volumes;
        for (const auto& part : batch.own_parts)
            input.sources.volumes[part.first] = open_part_of_scan(scan, part.second, batch.options, checks);
        outcome.files = input.sources.original->reader->files();
        const CompiledRun compiled(input, batch.recipe, checks);
        outcome.warnings = compiled.warnings;
        outcome.result = result;
        if (compiled.layered && !result.empty()) {
            outcome.result.replace_extension(".seg.nrrd");
            if (batch.guard) batch.guard(outcome.result);
        }
        if (!result.empty() && !batch.overwrites) spare_other_scan(outcome.result, compiled.header());
        if (compiled.graph.gives() == DataType::table) tables.check(compiled.header().grid.physical);

        outcome.report = run(device, compiled, {.file = outcome.result}, settings);
        std::ranges::move(outcome.report.warnings(), std::back_inserter(outcome.warnings));
        if (const auto table = outcome.report.result.as<Table>())
            outcome.lines = tables.lines_of(
                *table, {scan, outcome.result, outcome.report.grid.spacing, outcome.report.chosen_values()});
    } catch (const Cancelled&) {
        throw;
    } catch (const std::exception& failure) {
        outcome.failure = sentence_for(failure, scan);
    }
    return outcome;
}

}  // namespace voxwright
