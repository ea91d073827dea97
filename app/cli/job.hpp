#pragma once

#include <nlohmann/json.hpp>

#include "app/cli/console.hpp"
#include "core/io/own_format.hpp"
#include "core/pipeline/chain.hpp"
#include "filters/measure/particle.hpp"

namespace voxwright::cli {

DeviceOptions device_options(const Options& options);

/// The steps that the options give, in either way.
Recipe recipe_of(const Options& options);

/// What the subcommands that compute have in common: the device, progress, warnings and the report.
class Job {
public:
    /// With no device given, it takes the one that the options choose.
    explicit Job(const Options& options, std::unique_ptr<Device> device = nullptr);

    [[nodiscard]] Device& device() const { return *device_; }
    /// How many timed runs follow a warm-up. With none, work is done just once.
    [[nodiscard]] int repeats() const;

    /// Among several scans, warnings name the one that they are about.
    void turn_to(const std::string& scan) { subject_ = scan; }

    /// `recipe` is what will follow, so that too little memory shows before any work.
    DeviceVolume load(const Input& input, const Recipe& recipe = {});
    /// Loads a volume and runs the steps on it. Those that learn from strokes are trained on `strokes`.
    Link run(const Input& input, const Recipe& recipe, const NamedStrokes& strokes = {}, bool keeps_backdrop = false);
    /// Also cross-validates, if the options ask for that.
    void report_training(const Trainer& trainer, double milliseconds);
    ParticleTable measure(const DeviceVolume& labels, const std::optional<DeviceVolume>& intensities);
    void save(const DeviceVolume& volume, Writer& writer);

    /// Runs `work` as `repeats` asks, and returns its median time.
    double time(const std::function<void()>& work) const;
    /// The report so far, to add to.
    Json& report() { return report_; }
    /// Writes the report, if one was asked for.
    void finish();

private:
    void warn(std::vector<std::string> warnings) const;
    /// Also writes the probabilities, if the options ask for them.
    Model learn(const DeviceVolume& scan, const NamedStrokes& strokes, std::span<const Invocation> before);

    const Options& options_;
    std::string subject_;
    std::unique_ptr<Device> device_;
    std::optional<AtomicFile> report_file_;
    Json report_;
};

}  // namespace voxwright::cli
