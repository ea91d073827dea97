#include <algorithm>

#include "app/library/conversions.hpp"
#include "app/library/inside.hpp"
#include "core/parallel.hpp"
#include "core/pipeline/volume_loading.hpp"
#include "core/table.hpp"

namespace voxwright::api {
namespace {

/// Fresh memory gets its pages at the first write, and on one thread that takes longer than the transfer.
void touch_pages(std::span<std::byte> memory) {
    constexpr std::int64_t page = 4096;
    for_each_in_parallel(std::ssize(memory) / page, [&](std::int64_t n) { memory[n * page] = {}; });
}

}  // namespace

Warnings joined(Warnings all, const Warnings& more) {
    all.insert(all.end(), more.begin(), more.end());
    return all;
}

std::vector<std::string> all_warnings(const Warnings& of_recipe, const CompiledRun& compiled, const RunReport& report) {
    return sentences_of(joined(joined(of_recipe, compiled.warnings), report.warnings()));
}

Input Engine::State::with_volumes(Input input, const Recipe& recipe) const {
    for (const auto& [name, volume] : recipe.state_->volumes)
        input.sources.volumes[name] = store.at_hand(volume.state().stored.source, name);
    return input;
}

voxwright::Recipe Engine::State::steps_of(const Recipe& recipe) {
    voxwright::Recipe steps = recipe.state_->steps;
    for (const auto& [step, parameter, volume] : recipe.state_->attachments) {
        const Header& header = volume.state().header();
        if (std::ranges::max(header.grid.size) > largest_attached_side) {
            throw UsageError(
                fmt::format("The {} may have at most {} voxels along an axis.", parameter, largest_attached_side));
        }
        const auto voxels = std::make_shared<voxwright::Volume>(header);
        fetch(volume, voxels->bytes(), {});
        steps[step].set(parameter, VolumeFile{parameter, voxels});
    }
    return steps;
}

CompiledRun Engine::State::compile(const DeviceVolume& input, const Recipe& recipe, const Progress& progress) {
    return {with_volumes(store.input_of(input.state().stored), recipe), steps_of(recipe), progress};
}

Result Engine::State::result_of(const StoredVolume& input, const Progress& progress,
                                const std::function<CompiledRun()>& compile_run, const Warnings& of_recipe,
                                const std::string& unit) {
    StoredVolume volume;
    RunReport report;
    std::vector<std::string> sentences;
    store.make_room_for(progress, [&](const RunSettings& settings) {
        const CompiledRun compiled = compile_run();
        if (compiled.graph.gives() == DataType::table)
            static_cast<void>(TableUnit::of(compiled.header().grid.physical, unit));
        if (SourceRef kept; compiled.graph.gives() == DataType::volume) {
            report = store.run_and_keep(compiled, settings, kept);
            volume = input.followed_by(compiled, kept);
        } else {
            report = voxwright::run(store.device(), compiled, {}, settings);
        }
        sentences = all_warnings(of_recipe, compiled, report);
    });
    Result result = volume.source ? Result{handle_of(std::move(volume))} : result_from(report.result, unit);
    result.warnings = std::move(sentences);
    result.chosen = report.chosen_values();
    return result;
}

void Engine::State::fetch(const DeviceVolume& volume, std::span<std::byte> voxels, const Progress& progress) {
    const VolumeSource& source = *volume.state().stored.source;
    check_size(source.header, voxels.size());
    touch_pages(voxels);
    if (!source.header.region && !source.layered) return source.reader->read(0, voxels);
    // Only a run fills what lies outside a region, and refuses segments that overlap.
    const auto copy = [&](const Slabs& shown, const Slabs*) {
        check_size(shown.header, voxels.size());
        reader_of(shown)->read(0, voxels);
    };
    store.make_room_for(progress, [&](const RunSettings& settings) {
        voxwright::run(store.device(), {store.input_of(volume.state().stored), {}, progress}, {.use = copy}, settings);
    });
}

}  // namespace voxwright::api
