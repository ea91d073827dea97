#pragma once

#include <set>

#include <nlohmann/json.hpp>

#include "app/cli/console.hpp"
#include "app/cli/decisions.hpp"
#include "core/io/own_format.hpp"
#include "core/pipeline/chain.hpp"
#include "core/pipeline/task.hpp"
#include "filters/measure/particle.hpp"

namespace voxwright::cli {

DeviceOptions device_options(const Options& options);

/// What the subcommands that compute have in common: the device, progress, warnings and the report.
class Job {
public:
    /// With no device given, it takes the one that the options choose.
    explicit Job(const Options& options, std::unique_ptr<Device> device = nullptr);

    [[nodiscard]] Device& device() const { return *device_; }
    /// How many timed runs follow a warm-up. With none, work is done just once.
    [[nodiscard]] int repeats() const;

    /// Among several scans, each rank works on its own, and warnings name the one that they are about.
    void turn_to(const std::string& scan);

    /// Does a task on `input`, in one piece or in slabs. Steps that learn from strokes are trained on `strokes`.
    void process(const Input& input, Task task, const NamedStrokes& strokes = {});
    /// Of the last `process`.
    [[nodiscard]] const Decisions& decisions() const { return decisions_; }
    /// Prints those to standard error, unless the user asked for quiet.
    void tell_decisions() const;
    /// Also cross-validates, if the options ask for that.
    void report_training(const Trainer& trainer, double milliseconds);
    /// A task that measures its result into `table`. The intensities are the scan's, unless a file on the result's grid
    /// is given.
    Task measuring(Recipe recipe, ParticleTable& table, const std::shared_ptr<Reader>& intensities = nullptr);

    /// Runs `work` as `repeats` asks, and returns its median time.
    double time(const std::function<void()>& work, bool may_repeat = true) const;
    /// The report so far, to add to.
    Json& report() { return report_; }
    /// Writes the report, if one was asked for.
    void finish();

private:
    void warn(const std::vector<std::string>& warnings);
    /// Has the task fail before it commits anything, if a file that it reads changes meanwhile.
    void watch_inputs(Task& task) const;
    void report_step(const Invocation& invocation, const StepReport& result);
    /// Also writes the probabilities, if the options ask for them.
    Model learn(const Slabs& scan, const NamedStrokes& strokes, std::span<const Invocation> before);

    const Options& options_;
    std::string subject_;
    std::set<std::string> warned_;
    Ranks* ranks_;
    std::unique_ptr<Device> device_;
    std::optional<AtomicFile> report_file_;
    Json report_;
    Decisions decisions_;
};

}  // namespace voxwright::cli
