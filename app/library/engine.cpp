#include "app/engine/catalogue.hpp"
#include "app/engine/result_file.hpp"
#include "app/engine/training.hpp"
#include "app/library/inside.hpp"
#include "core/compute/device_list.hpp"
#include "core/io/files/output_guard.hpp"
#include "core/io/formats.hpp"
#include "core/pipeline/step_text.hpp"
#include "core/pipeline/volume_loading.hpp"
#include "filters/measure/measure.hpp"

namespace voxwright::api {
namespace {

Input input_of(const voxwright::Volume& volume) {
    return {{.original = source_of(reader_in_memory(volume))}};
}

Warnings joined(Warnings all, const Warnings& more) {
    all.insert(all.end(), more.begin(), more.end());
    return all;
}

Table table_of(Device& device, const Input& input, const voxwright::Recipe& recipe) {
    const RunReport report = run(device, {input, recipe}, {});
    const auto found = report.result.as<voxwright::Table>();
    Table table{.unit = report.grid.unit()};
    table.rows.resize(found->rows());
    for (const Column& column : found->columns) {
        table.columns.push_back(column.name);
        for (std::size_t row = 0; row < table.rows.size(); ++row) table.rows[row].push_back(column.values[row]);
    }
    return table;
}

/// The result stands for itself: strokes on it lie on its own grid.
Header standalone(Header header) {
    if (header.region && header.original_size) {
        header.region->low = header.placement.from_original(header.region->low);
        header.region->high = header.placement.from_original(header.region->high);
    }
    header.placement = {};
    header.original_size.reset();
    header.resliced_from.reset();
    header.sample = {};
    return header;
}

}  // namespace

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

struct Engine::State {
    State(const DeviceInfo& info, const DeviceOptions& options) : device(info, options) {}

    Device device;
};

Engine::Engine(const std::string& device, std::int64_t memory_bytes) {
    const DeviceOptions options{.memory_budget = memory_bytes > 0 ? std::optional(memory_bytes) : std::nullopt};
    state_ = guarded([&] { return std::make_unique<State>(choose_devices(device).front(), options); });
}

Engine::~Engine() = default;

Volume Engine::run(const Volume& input, const Recipe& recipe) {
    return guarded([&] {
        std::unique_ptr<Volume::State> result;
        const auto fetch = [&](const Slabs& volume, const Slabs*) {
            result = std::make_unique<Volume::State>(Volume::State{voxwright::Volume(standalone(volume.header))});
            reader_of(volume)->read(0, result->volume.bytes());
        };
        const CompiledRun compiled(input_of(input.state_->volume), recipe.state_->steps);
        const RunReport report = voxwright::run(state_->device, compiled, {.use = fetch});
        const Warnings warnings = joined(joined(recipe.state_->warnings, compiled.warnings), report.warnings());
        result->volume.set_warnings(warnings);
        result->warnings = sentences_of(warnings);
        return Volume(std::move(result));
    });
}

std::vector<std::string> Engine::run(const std::filesystem::path& input, const Recipe& recipe,
                                     const std::filesystem::path& output) {
    return guarded([&] {
        const Input opened = Input::open(input);
        const voxwright::Recipe steps = opened.followed_by(recipe.state_->steps);
        OutputGuard guard(files_of_volume(input));
        guard.protect(files_of_steps(steps));
        guard.protect(opened.files);
        const auto check = [&](const std::vector<Path>& files) {
            for (const Path& file : files) guard.check(file);
        };
        const CompiledRun compiled(opened, steps);
        const RunReport report = run_to_file(state_->device, compiled, {.path = output, .guard = check});
        return sentences_of(joined(joined(recipe.state_->warnings, compiled.warnings), report.warnings()));
    });
}

void Engine::train(std::span<const PaintedScan> scans, const std::filesystem::path& model, const Recipe& before) {
    guarded([&] {
        check_result_name(DataType::model, model);
        OutputGuard(files_of_steps(before.state_->steps)).check(model);
        std::vector<PaintedInput> inputs;
        for (const auto& [scan, strokes] : scans)
            inputs.push_back({input_of(scan.state_->volume), source_of(reader_in_memory(strokes.state_->volume))});
        const auto run_scan = [&](const Input& scan, const voxwright::Recipe& steps) {
            return voxwright::run(state_->device, {scan, steps}, {});
        };
        write_object(train_on_scans(inputs, before.state_->steps, {}, run_scan), {model});
    });
}

Table Engine::measure(const Volume& labels, const Volume* intensities) {
    return guarded([&] {
        Input input = input_of(labels.state_->volume);
        Invocation step(measure_step);
        if (intensities != nullptr) {
            const voxwright::Volume& values = intensities->state_->volume;
            check_same_grid(values.header().grid, labels.state_->volume.header().grid, "The intensities");
            input.sources.volumes["values"] = source_of(reader_in_memory(values));
            step.set("intensity", "values");
        }
        return table_of(state_->device, input, {step});
    });
}

Table Engine::measure(const Volume& input, const Recipe& recipe) {
    return guarded([&] {
        return table_of(state_->device, input_of(input.state_->volume),
                        ending_in(recipe.state_->steps, Invocation(measure_step)));
    });
}

}  // namespace voxwright::api
