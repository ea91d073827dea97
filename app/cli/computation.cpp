#include "app/cli/computation.hpp"

#include <algorithm>
#include <iostream>

#include "app/cli/named_input.hpp"
#include "app/cli/safety.hpp"
#include "app/engine/device_check.hpp"
#include "classify/train_step.hpp"
#include "core/compute/memory_budget.hpp"
#include "core/io/dicom_seg/dicom_seg_writer.hpp"
#include "core/io/formats.hpp"
#include "core/scratch_file.hpp"

namespace voxwright::cli {
namespace {

/// The ranks on a machine take its best devices in turn, and share the memory of one that several have.
std::unique_ptr<Device> open_device(const Options& options) {
    auto [devices, warnings] = usable_devices(options.device);
    warn(options, warnings);
    if (options.cluster == nullptr) return std::make_unique<Device>(devices.front(), device_options(options));
    std::erase_if(devices, [platform = devices.front().platform](const DeviceInfo& device) {
        return device.platform != platform;
    });
    const DeviceInfo& own = devices[options.cluster->place_on_node % devices.size()];
    // A scheduler may show each rank only its own card, which then has the same index for all of them.
    const std::array<std::uint64_t, 2> place{options.cluster->node, own.card != 0 ? own.card : own.index};
    const std::int64_t sharers = std::ranges::count(options.cluster->share(std::vector{place}), place);
    const std::int64_t share = options.memory ? std::min(*options.memory, largest_memory_budget(own, sharers))
                                              : default_memory_budget(own, sharers);
    return std::make_unique<Device>(own, DeviceOptions{.memory_budget = share});
}

}  // namespace

DeviceOptions device_options(const Options& options) {
    return {.memory_budget = options.memory};
}

Computation::Computation(const Options& options, std::unique_ptr<Device> device)
    : options_(options),
      ranks_(&options.ranks()),
      device_(device ? std::move(device) : open_device(options)),
      report_{{"device", device_->info().name}, {"peak_device_bytes", 0}, {"steps", Json::array()}} {
    if (!options.report.empty()) report_file_.emplace(options.report);
}

void Computation::turn_to(const std::string& scan) {
    subject_ = scan;
    ranks_ = &Ranks::alone();
}

void Computation::warn(const Warnings& warnings) {
    for (const std::string& warning : sentences_of(warnings)) {
        const std::string sentence = subject_.empty() ? warning : fmt::format("'{}': {}", subject_, warning);
        if (warned_.insert(sentence).second) cli::warn(options_, {sentence});
    }
}

int Computation::repeats() const {
    return options_.repeat.value_or(report_file_ ? 1 : 0);
}

RunSettings Computation::settings(const ProgressLine& line, const Path& volume) const {
    Spread spread{.ranks = ranks_, .scratch_folder = options_.scratch, .progress = line.progress()};
    if (options_.scratch.empty())
        spread.scratch_folder = scratch_folder_beside(volume.empty() ? Path(options_.output) : volume);
    if (!options_.scratch.empty() && ranks_->count() > 1)
        spread.scratch_disks = std::max(ranks_->count() / options_.cluster->count_on_node, 1);
    // A folder that is being written must be removed after an interrupt.
    if (!volume.empty() && takes_many_writers(volume)) {
        defer_interrupts();
        spread.progress.should_stop = [] {
            throw_if_interrupted();
            return false;
        };
    }
    return {spread, repeats()};
}

RunReport Computation::watch(const CompiledRun& compiled, const Path& volume,
                             const std::function<RunReport(const RunSettings&)>& work) {
    warn(compiled.warnings);
    RunReport report;
    naming_file(compiled.graph.inputs().original->name, [&] {
        report =
            work(settings(ProgressLine(options_, subject_.empty() ? "Working" : name_of_source(subject_)), volume));
    });
    warn(report.warnings());
    if (is_dicom_seg_name(volume)) warn({dicom_seg_notice});
    record(report);
    return report;
}

RunReport Computation::run(const CompiledRun& compiled, const VolumeOutput& output) {
    return watch(compiled, output.file,
                 [&](const RunSettings& own) { return voxwright::run(*device_, compiled, output, own); });
}

RunReport Computation::run_to_file(const CompiledRun& compiled, const ResultFile& file) {
    return watch(compiled, compiled.graph.gives() == DataType::volume ? file.path : Path(),
                 [&](const RunSettings& own) { return voxwright::run_to_file(*device_, compiled, file, own); });
}

void Computation::record(const RunReport& report) {
    for (const auto& [step, own] : report.steps) {
        // Training on several scans is one entry, at the last of them.
        if (const auto trained = own.result.as<TrainedModel>(); trained && trained->model.labels().empty()) continue;
        Json& entry = report_["steps"].emplace_back(Json{{"step", step->name}, {"ms", own.milliseconds}});
        for (const auto& [name, numbers] : own.findings) {
            for (const double number : numbers) entry[name].push_back(json_number(number));
            if (numbers.size() == 1) entry[name] = json_number(numbers.front());
        }
        cross_validate(own.result, entry);
    }
    report_["in_slabs"] = report.is_in_slabs;
    if (!report.is_in_slabs) report_["read_ms"] = report.reading_milliseconds;
}

void Computation::cross_validate(const Object& model, Json& entry) {
    const auto trained = model.as<TrainedModel>();
    if (!options_.folds || !trained) return;
    const std::optional<Trainer>& own_trainer = trained->trainer;
    if (!own_trainer) return;
    const Trainer& trainer = *own_trainer;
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

double Computation::time(const std::function<void()>& work) const {
    return median_report(repeats(),
                         [&] {
                             const Stopwatch stopwatch;
                             work();
                             return StepReport{stopwatch.milliseconds()};
                         })
        .milliseconds;
}

void Computation::finish() {
    if (!report_file_) return;
    report_["peak_device_bytes"] = device_->memory().peak;
    report_file_->write(json_text(report_));
    report_file_->commit();
}

void run_and_write(const Options& options, const std::function<Recipe(const Recipe& steps)>& recipe_of) {
    const Stopwatch stopwatch;
    const Input input = open_input(options, options.input);
    const double opening_milliseconds = stopwatch.milliseconds();
    const Recipe recipe = recipe_of(input.followed_by(options.recipe));
    check_result_name(recipe.empty() ? DataType::volume : recipe.back().step().gives, options.output);
    // A recipe that cannot work fails before the device is started.
    const CompiledRun compiled = compile_run(options, input, recipe);

    Computation computation(options);
    const auto guard = [&](const std::vector<Path>& files) { guard_outputs(options, files, input.files); };
    const RunReport report = computation.run_to_file(compiled, {options.output,
                                                                options.unit,
                                                                options.summary,
                                                                options.probabilities,
                                                                guard,
                                                                {options.details.begin(), options.details.end()}});
    if (options.ranks().own() != 0) return;
    if (!report.is_in_slabs) computation.report()["read_ms"] = opening_milliseconds + report.reading_milliseconds;
    const auto table = report.result.as<Table>();
    const TableUnit unit = TableUnit::of(report.grid.physical, table ? options.unit : "");
    if (const auto summary = table ? summarise(*table, unit) : std::nullopt) {
        std::cout << summary_text(*summary, unit) << report.decisions() << std::flush;
        computation.report()["summary"] = summary_json(*summary, unit);
    } else if (!options.quiet) {
        std::cerr << report.decisions();
    }
    computation.finish();
}

Json summary_json(const Summary& summary, const TableUnit& unit) {
    Json fields;
    for (const auto& [name, value] : summary_fields(summary, unit)) fields[name] = json_number(value);
    return fields;
}

}  // namespace voxwright::cli
