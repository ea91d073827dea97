#include "app/cli/job.hpp"

#include <iostream>

#include "app/cli/input_files.hpp"
#include "app/cli/safety.hpp"
#include "classify/prediction/probabilities.hpp"
#include "classify/steps.hpp"
#include "core/compute/memory_budget.hpp"
#include "core/io/files/file_stamps.hpp"
#include "core/pipeline/volume_loading.hpp"
#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "filters/measure/measure.hpp"

namespace voxwright::cli {

namespace {

/// The ranks on a machine take its best devices in turn, and share the memory of one that several have.
std::unique_ptr<Device> open_device(const Options& options) {
    std::vector<DeviceInfo> devices = choose_devices(options.device);
    if (options.cluster == nullptr) return std::make_unique<Device>(devices.front(), device_options(options));
    std::erase_if(devices, [platform = devices.front().platform](const DeviceInfo& device) {
        return device.platform != platform;
    });
    const DeviceInfo& own = devices[options.cluster->place_on_node % devices.size()];
    const std::int64_t sharers = divide_up(options.cluster->count_on_node, std::ssize(devices));
    const std::int64_t share = options.memory ? std::min(*options.memory, largest_memory_budget(own, sharers))
                                              : default_memory_budget(own, sharers);
    return std::make_unique<Device>(own, DeviceOptions{.memory_budget = share});
}

}  // namespace

DeviceOptions device_options(const Options& options) {
    return {.memory_budget = options.memory};
}

Job::Job(const Options& options, std::unique_ptr<Device> device)
    : options_(options),
      ranks_(&options.ranks()),
      device_(device ? std::move(device) : open_device(options)),
      report_{{"device", device_->info().name}, {"peak_device_bytes", 0}, {"steps", Json::array()}} {
    if (!options.report.empty()) report_file_.emplace(options.report);
}

void Job::turn_to(const std::string& scan) {
    subject_ = scan;
    ranks_ = &Ranks::alone();
}

void Job::warn(const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) {
        const std::string sentence = subject_.empty() ? warning : fmt::format("'{}': {}", subject_, warning);
        if (warned_.insert(sentence).second) cli::warn(options_, {sentence});
    }
}

int Job::repeats() const {
    return options_.repeat.value_or(report_file_ ? 1 : 0);
}

void Job::process(const Input& input, Task task, const NamedStrokes& strokes) {
    const Recipe recipe = task.recipe;
    task.reader = input.reader;
    task.header = input.header;
    task.recipe = with_stand_in_models(recipe);
    warn(input.header.warnings);
    for (std::size_t i = 0; i < recipe.size(); ++i) {
        const auto before = std::span(recipe).first(i);
        warn(mismatch_warnings(recipe[i], before));
        if (learns_from_strokes(recipe[i]))
            task.learners[i] = [&, i, before](const Slabs& scan) {
                return with_model(recipe[i], learn(scan, strokes, before));
            };
    }
    // Work that turns out not to fit starts again in slabs.
    task.on_start = [this, earlier = report_["steps"]] {
        report_["steps"] = earlier;
        decisions_ = {};
    };
    task.on_report = [&](std::size_t step, const StepReport& result) { report_step(recipe[step], result); };
    watch_inputs(task);

    const ProgressLine line(options_, subject_.empty() ? "Working" : name_of_source(subject_));
    Spread spread{
        .ranks = ranks_,
        .scratch_folder = options_.scratch.empty()
                              ? scratch_folder_beside(task.output.empty() ? Path(options_.output) : task.output)
                              : Path(options_.scratch),
        .progress = line.progress()};
    if (!options_.scratch.empty() && ranks_->count() > 1)
        spread.scratch_disks = std::max(ranks_->count() / options_.cluster->count_on_node, 1);
    // Any other output has no name until it is whole.
    if (!task.output.empty() && takes_many_writers(task.output)) {
        defer_interrupts();
        spread.progress.should_stop = [] {
            throw_if_interrupted();
            return false;
        };
    }
    Performance performance;
    naming_file(input.path, [&] { performance = perform(*device_, task, spread, repeats()); });
    report_["in_slabs"] = performance.is_in_slabs;
    if (!performance.is_in_slabs) report_["read_ms"] = input.opening_milliseconds + performance.reading_milliseconds;
}

void Job::watch_inputs(Task& task) const {
    // The probabilities are written midway, and may then replace an input.
    if (options_.overwrites && !options_.probabilities.empty()) return;
    const auto check = [others = FileStamps(second_files(options_, task.recipe))] { others.check_unchanged(); };
    task.on_report = [check, report = task.on_report, steps = task.recipe.size()](std::size_t step,
                                                                                  const StepReport& result) {
        report(step, result);
        if (step + 1 == steps) check();
    };
    if (!task.use) return;
    task.use = [check, use = task.use](const Slabs& result, const Slabs* reference_image) {
        use(result, reference_image);
        check();
    };
}

void Job::tell_decisions() const {
    if (!options_.quiet) std::cerr << decisions_.text();
}

void Job::report_step(const Invocation& invocation, const StepReport& result) {
    warn(result.warnings);
    decisions_.add(invocation.step(), result.findings);
    Json& entry = report_["steps"].emplace_back(Json{{"step", invocation.step().name}, {"ms", result.milliseconds}});
    for (const auto& [name, numbers] : result.findings) {
        for (const double number : numbers) entry[name].push_back(json_number(number));
        if (numbers.size() == 1) entry[name] = json_number(numbers.front());
    }
}

Model Job::learn(const Slabs& scan, const NamedStrokes& strokes, std::span<const Invocation> before) {
    Trainer trainer(options_.training);
    Model model;
    const double milliseconds = time(
        [&] {
            trainer = Trainer(options_.training);
            trainer.add_scan(scan, strokes);
            model = trainer.train();
        },
        scan.is_whole());
    report_training(trainer, milliseconds);
    model.steps_before = steps_to_record(before);
    if (!options_.probabilities.empty()) write_probabilities(model, scan, options_.probabilities);
    return model;
}

void Job::report_training(const Trainer& trainer, double milliseconds) {
    if (const std::uint32_t chosen = options_.training.background.value_or(0);
        chosen != 0 && std::ranges::count(trainer.samples().labels, chosen) == 0)
        throw UsageError("--background is {}, but the strokes hold no such class.", chosen);
    if (const auto warning = trainer.background_warning()) warn({*warning});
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

Task Job::measuring(Recipe recipe, ParticleTable& table, const std::shared_ptr<Reader>& intensities) {
    const auto measure = [this, &table, intensities](const Slabs& labels, const Slabs* scan) {
        const Slabs given = intensities ? load_beside(labels, intensities) : labels;
        const Slabs* values = intensities ? &given : scan;
        if (values == nullptr && !options_.intensity.empty())
            throw Error("'{}' gives no intensities on the grid of the labels.", options_.intensity);
        std::vector<double> times;
        std::vector<double> feret_times;
        const auto run = [&] {
            Measurement measured = measure_particles(labels, values);
            times.push_back(measured.milliseconds);
            feret_times.push_back(measured.feret_milliseconds);
            warn(measured.warnings);
            table = std::move(measured.table);
        };
        time(run, labels.is_whole());
        const auto without_warm_up = [](const std::vector<double>& all) {
            return median({all.begin() + (all.size() > 1 ? 1 : 0), all.end()});
        };
        report_["steps"].push_back(
            {{"step", "measure"}, {"ms", without_warm_up(times)}, {"feret_ms", without_warm_up(feret_times)}});
    };
    return {.recipe = std::move(recipe),
            .use = measure,
            .wanted = {.scan = !intensities},
            .resources_of_use = measuring_resources};
}

double Job::time(const std::function<void()>& work, bool may_repeat) const {
    const int timed_runs = may_repeat ? repeats() : 0;
    if (timed_runs > 0) work();
    std::vector<double> times(std::max(timed_runs, 1));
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
