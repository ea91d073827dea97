#include "app/cli/job.hpp"

#include <iostream>
#include "app/document/catalogue.hpp"
#include "classify/prediction.hpp"
#include "classify/steps.hpp"

#include "core/pipeline/recipe_file.hpp"
#include "core/pipeline/step_text.hpp"
#include "core/pipeline/transfer.hpp"
#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "filters/measure/measure.hpp"

namespace voxwright::cli {

DeviceOptions device_options(const Options& options) {
    return {.memory_budget = options.memory};
}

Recipe recipe_of(const Options& options) {
    if (options.recipe.empty()) return parse_steps(all_steps(), options.steps);
    if (!options.steps.empty()) throw UsageError("Give either steps or --recipe, not both.");
    std::error_code ignored;
    const auto built_in = std::filesystem::is_regular_file(options.recipe, ignored)
                              ? std::nullopt
                              : built_in_recipe(all_steps(), options.recipe);
    return enabled_steps(built_in ? *built_in : read_recipe(all_steps(), options.recipe));
}

Job::Job(const Options& options, std::unique_ptr<Device> device)
    : options_(options),
      device_(device ? std::move(device)
                     : std::make_unique<Device>(choose_devices(options.device).front(), device_options(options))),
      report_{{"device", device_->info().name}, {"peak_device_bytes", 0}, {"steps", Json::array()}} {
    if (!options.report.empty()) report_file_.emplace(options.report);
}

void Job::warn(std::vector<std::string> warnings) const {
    for (std::string& warning : warnings) {
        if (!subject_.empty()) warning = fmt::format("'{}': {}", subject_, warning);
    }
    cli::warn(options_, warnings);
}

int Job::repeats() const {
    return options_.repeat.value_or(report_file_ ? 1 : 0);
}

DeviceVolume Job::load(const Input& input, const Recipe& recipe) {
    warn(input.header.warnings);
    const MemoryUse memory = device_->memory();
    if (const std::int64_t needed = memory.in_use + memory_needed(*device_, input.header, with_stand_in_models(recipe));
        needed > memory.budget) {
        throw Error("The work on this volume of {} voxels needs {} of device memory, but only {} may be used.",
                    describe(input.header.grid.size), describe_bytes(needed), describe_bytes(memory.budget));
    }
    const Stopwatch stopwatch;
    DeviceVolume volume = load_volume(*device_, *input.reader, ProgressLine(options_, "Reading").progress());
    report_["read_ms"] = input.opening_milliseconds + stopwatch.milliseconds();
    volume.header = input.header;
    return volume;
}

Link Job::run(const Input& input, const Recipe& recipe, const NamedStrokes& strokes, bool keeps_backdrop) {
    Chain chain(load(input, recipe), keeps_backdrop);
    for (std::size_t i = 0; i < recipe.size(); ++i) {
        chain.keep_only_for(std::span(recipe).subspan(i));
        Invocation invocation = recipe[i];
        const auto before = std::span(recipe).first(i);
        warn(mismatch_warnings(invocation, before));
        if (learns_from_strokes(invocation))
            invocation = with_model(invocation, learn(chain.input_of(invocation).volume, strokes, before));
        StepReport result;
        {
            const ProgressLine line(options_, invocation.step().title);
            const Device::Watch watch(*device_, repeats() > 0 ? Progress{} : line.progress());
            naming_file(input.path, [&] { result = chain.apply(*device_, invocation, repeats()); });
        }
        warn(result.warnings);
        Json& entry =
            report_["steps"].emplace_back(Json{{"step", invocation.step().name}, {"ms", result.milliseconds}});
        for (const auto& [name, numbers] : result.findings) {
            for (const double number : numbers) entry[name].push_back(json_number(number));
            if (numbers.size() == 1) entry[name] = json_number(numbers.front());
        }
    }
    return chain.current();
}

Model Job::learn(const DeviceVolume& scan, const NamedStrokes& strokes, std::span<const Invocation> before) {
    Trainer trainer(options_.training);
    Model model;
    const double milliseconds = time([&] {
        trainer = Trainer(options_.training);
        trainer.add_scan(*device_, scan, strokes);
        model = trainer.train();
    });
    report_training(trainer, milliseconds);
    model.steps_before = steps_to_record(before);
    if (!options_.probabilities.empty()) write_probabilities(*device_, model, scan, options_.probabilities);
    return model;
}

void Job::report_training(const Trainer& trainer, double milliseconds) {
    Json& entry = report_["steps"].emplace_back(
        Json{{"step", "train"}, {"ms", milliseconds}, {"samples", trainer.sample_count()}});
    if (!options_.folds) return;
    double right = 0;
    for (const ClassAccuracy& own :
         trainer.cross_validate(*options_.folds, ProgressLine(options_, "Validating").progress())) {
        const double share = static_cast<double>(own.right) / static_cast<double>(own.samples);
        std::cout << fmt::format("Class {}: {:.2f}% of {} painted voxels\n", own.label, 100 * share, own.samples);
        entry["class_accuracy"][std::to_string(own.label)] = share;
        right += static_cast<double>(own.right);
    }
    entry["accuracy"] = right / static_cast<double>(trainer.sample_count());
    std::cout << fmt::format("Accuracy over {} folds: {:.2f}%\n", *options_.folds,
                             100 * entry["accuracy"].get<double>());
}

ParticleTable Job::measure(const DeviceVolume& labels, const std::optional<DeviceVolume>& intensities) {
    std::vector<double> times;
    std::vector<double> feret_times;
    for (int run = 0;; ++run) {
        Measurement measured = measure_particles(*device_, labels, intensities ? &intensities->block : nullptr);
        if (run > 0 || repeats() == 0) {
            times.push_back(measured.milliseconds);
            feret_times.push_back(measured.feret_milliseconds);
        }
        if (run < repeats()) continue;
        warn(measured.warnings);
        report_["steps"].push_back({{"step", "measure"}, {"ms", median(times)}, {"feret_ms", median(feret_times)}});
        return std::move(measured.table);
    }
}

void Job::save(const DeviceVolume& volume, Writer& writer) {
    save_volume(*device_, volume, writer, ProgressLine(options_, "Writing").progress());
}

double Job::time(const std::function<void()>& work) const {
    if (repeats() > 0) work();
    std::vector<double> times(std::max(repeats(), 1));
    for (double& milliseconds : times) {
        const Stopwatch stopwatch;
        work();
        milliseconds = stopwatch.milliseconds();
    }
    return median(times);
}

void Job::finish() {
    if (!report_file_) return;
    report_["peak_device_bytes"] = device_->memory().peak;
    report_file_->write(json_text(report_));
    report_file_->commit();
}

}  // namespace voxwright::cli
