#include <algorithm>

#include "app/engine/catalogue.hpp"
#include "app/library/inside.hpp"
#include "classify/model/model_file.hpp"
#include "classify/steps.hpp"
#include "core/io/files/file_names.hpp"
#include "core/io/files/output_guard.hpp"
#include "core/pipeline/input_kind.hpp"
#include "core/pipeline/step_text.hpp"
#include "core/pipeline/task.hpp"
#include "core/pipeline/volume_loading.hpp"
#include "filters/measure/measure.hpp"

namespace voxwright::api {

namespace {

class MemoryReader : public Reader {
public:
    explicit MemoryReader(const voxwright::Volume& volume) : volume_(volume) {}

    [[nodiscard]] const Header& header() const override { return volume_.header(); }
    void read(std::int64_t first, std::span<std::byte> slices) override {
        std::ranges::copy(volume_.bytes().subspan(first * header().slice_bytes(), slices.size()), slices.begin());
    }

private:
    const voxwright::Volume& volume_;
};

/// Adds to `warnings` those of the reader and of the steps so far.
void perform_on(Device& device, std::shared_ptr<Reader> reader, Task task, std::vector<std::string>& warnings,
                ResultUse use = ResultUse::anything) {
    task.reader = settle_kind(std::move(reader), {}, task.recipe, use);
    task.header = task.reader->header();
    task.on_start = [&, earlier = warnings] {
        warnings = earlier;
        std::ranges::copy(task.header.warnings, std::back_inserter(warnings));
    };
    task.on_report = [&](std::size_t step, const StepReport& report) {
        std::ranges::copy(mismatch_warnings(task.recipe[step], std::span(task.recipe).first(step)),
                          std::back_inserter(warnings));
        std::ranges::copy(report.warnings, std::back_inserter(warnings));
    };
    perform(device, task, {.scratch_folder = scratch_folder_beside(task.output)});
}

void perform_on(Device& device, const voxwright::Volume& volume, Task task, ResultUse use = ResultUse::anything) {
    std::vector<std::string> unused;
    perform_on(device, std::make_shared<MemoryReader>(volume), std::move(task), unused, use);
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
    std::unique_ptr<Volume::State> result;
    std::vector<std::string> warnings = recipe.state_->warnings;
    const auto fetch = [&](const Slabs& volume, const Slabs*) {
        Header header = volume.header;
        header.warnings = warnings;
        // The result stands for itself: strokes on it lie on its own grid.
        header.placement = {};
        header.original_size.reset();
        header.sample = {};
        if (header.region && volume.header.original_size) {
            header.region->low = volume.header.placement.from_original(header.region->low);
            header.region->high = volume.header.placement.from_original(header.region->high);
        }
        result = std::make_unique<Volume::State>(Volume::State{voxwright::Volume(header)});
        reader_of(volume)->read(0, result->volume.bytes());
    };
    guarded([&] {
        perform_on(state_->device, std::make_shared<MemoryReader>(input.state_->volume),
                   {.recipe = recipe.state_->steps, .use = fetch}, warnings);
    });
    return Volume(std::move(result));
}

std::vector<std::string> Engine::run(const std::filesystem::path& input, const Recipe& recipe,
                                     const std::filesystem::path& output) {
    std::vector<std::string> warnings = recipe.state_->warnings;
    guarded([&] {
        // An empty name would mean no output at all.
        check_volume_name(output);
        const std::shared_ptr<Reader> reader = open_volume(input);
        OutputGuard guard(reader->files());
        guard.protect(files_of_steps(recipe.state_->steps));
        guard.check(output);
        perform_on(state_->device, reader, {.recipe = recipe.state_->steps, .output = output}, warnings);
    });
    return warnings;
}

void Engine::train(std::span<const PaintedScan> scans, const std::filesystem::path& model, const Recipe& before) {
    guarded([&] {
        check_text_name(model, TextFormat::json);
        OutputGuard(files_of_steps(before.state_->steps)).check(model);
        Trainer trainer({.travels = true});
        for (const PaintedScan& painted : scans) {
            const voxwright::Volume& scan = painted.scan.state_->volume;
            MemoryReader reader(painted.strokes.state_->volume);
            const NamedStrokes strokes = read_strokes(reader, scan.header().grid, "The strokes");
            perform_on(state_->device, scan,
                       {.recipe = before.state_->steps,
                        .use = [&](const Slabs& volume, const Slabs*) { trainer.add_scan(volume, strokes); },
                        .fills_outside_region = false});
        }
        Model trained = trainer.train();
        trained.steps_before = steps_to_record(before.state_->steps);
        write_text(model, model_to_text(trained));
    });
}

Table Engine::measure(const Volume& labels, const Volume* intensities) {
    ParticleTable particles;
    const auto measure = [&](const Slabs& volume, const Slabs*) {
        const Slabs values = intensities != nullptr
                                 ? load_beside(volume, std::make_shared<MemoryReader>(intensities->state_->volume))
                                 : volume;
        particles = measure_particles(volume, intensities != nullptr ? &values : nullptr).table;
    };
    return guarded([&] {
        const Grid& grid = labels.state_->volume.header().grid;
        if (intensities != nullptr) check_same_grid(intensities->state_->volume.header().grid, grid, "The intensities");
        perform_on(state_->device, labels.state_->volume, {.use = measure, .resources_of_use = measuring_resources},
                   ResultUse::particles);
        Table table{.unit = grid.unit()};
        table.rows.resize(particles.rows.size());
        for (const Column& column : particle_columns()) {
            table.columns.emplace_back(column.name);
            for (std::size_t row = 0; row < table.rows.size(); ++row)
                table.rows[row].push_back(column.of(particles.rows[row]));
        }
        return table;
    });
}

}  // namespace voxwright::api
