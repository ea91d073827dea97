#pragma once

#include <set>

#include <nlohmann/json.hpp>

#include "app/cli/console.hpp"
#include "app/engine/result_file.hpp"
#include "core/io/own_format.hpp"
#include "core/warning.hpp"

namespace voxwright::cli {

DeviceOptions device_options(const Options& options);

/// What the subcommands that compute have in common: the device, progress, warnings and the report.
class Computation {
public:
    /// With no device given, it takes the one that the options choose.
    explicit Computation(const Options& options, std::unique_ptr<Device> device = nullptr);

    [[nodiscard]] Device& device() const { return *device_; }
    /// How many timed runs follow a warm-up. With none, work is done just once.
    [[nodiscard]] int repeats() const;
    /// Among several scans, each rank works on its own, and warnings name the one that they are about.
    void turn_to(const std::string& scan);
    /// `volume` is the file that the last volume goes into; it may be empty.
    [[nodiscard]] RunSettings settings(const ProgressLine& line, const Path& volume) const;

    /// Both print the warnings, and add the steps to the report.
    RunReport run(const CompiledRun& compiled, const VolumeOutput& output);
    RunReport run_to_file(const CompiledRun& compiled, const ResultFile& file);
    /// For work that ran elsewhere. Each warning is printed once.
    void warn(const Warnings& warnings);
    void record(const RunReport& report);

    /// Runs `work` as `repeats` asks, and returns its median time.
    double time(const std::function<void()>& work) const;
    /// The report so far, to add to.
    Json& report() { return report_; }
    /// Writes the report, if one was asked for.
    void finish();

private:
    RunReport watch(const CompiledRun& compiled, const Path& volume,
                    const std::function<RunReport(const RunSettings&)>& work);
    void cross_validate(const Object& model, Json& entry);

    const Options& options_;
    std::string subject_;
    std::set<std::string> warned_;
    Ranks* ranks_;
    std::unique_ptr<Device> device_;
    std::optional<AtomicFile> report_file_;
    Json report_;
};

/// What `run`, `segment`, `measure` and `mesh` share: it runs a recipe, writes its result, and prints what was found.
void run_and_write(const Options& options, const std::function<Recipe(const Recipe& steps)>& recipe_of);

/// For the report.
Json summary_json(const Summary& summary, const TableUnit& unit);

}  // namespace voxwright::cli
