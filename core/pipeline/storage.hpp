#pragma once

#include "core/pipeline/runner.hpp"
#include "core/pipeline/source.hpp"

namespace voxwright {

/// A volume that an `Executor` holds.
struct HeldVolume {
    Header header;
    /// In slabs, the result of a local step is computed only when, and whenever, its voxels are needed. Until it is
    /// stored, the members below tell how.
    std::optional<Slabs> stored;
    /// Counts its scratch file for as long as that lives.
    std::shared_ptr<void> claim;
    Plan plan;
    std::shared_ptr<HeldVolume> input, other;
    StepReport* report = nullptr;
};
using Held = std::shared_ptr<HeldVolume>;

/// What a plan runs on. All but the input may be null.
struct Operands {
    Held input, other, sample;
    const GlobalStatistics* global_statistics = nullptr;
    /// The sample may be null.
    struct Further {
        Held volume, sample;
    };
    std::vector<Further> further;
};

/// Where an `Executor` keeps its volumes, and how it runs a plan on them.
class Storage {
public:
    virtual ~Storage() = default;

    virtual Held read(const VolumeSource& source, const Header& header) = 0;
    /// If nothing else holds the input, its memory may be reused. The report must live as long as the result.
    virtual Held run(const Plan& plan, Operands operands, bool is_step, StepReport& report) = 0;
    /// For a plan that gives no volume.
    virtual StepReport inspect(const Plan& plan, const Operands& operands, bool is_step) = 0;
    virtual const Slabs& voxels_of(HeldVolume& volume) = 0;

protected:
    /// Each with its sample.
    std::vector<Slabs> further_of(const Operands& operands);
};

/// Keeps whole volumes on the device.
class DeviceStorage : public Storage {
public:
    /// With `repeats`, each step is timed as by `median_report`.
    explicit DeviceStorage(Device& device, int repeats = 0) : device_(device), repeats_(repeats) {}

    Held read(const VolumeSource& source, const Header& header) override;
    Held run(const Plan& plan, Operands operands, bool is_step, StepReport& report) override;
    StepReport inspect(const Plan& plan, const Operands& operands, bool is_step) override;
    const Slabs& voxels_of(HeldVolume& volume) override;

private:
    [[nodiscard]] Held hold(DeviceVolume volume) const;
    DeviceVolume input_of(const Operands& operands);

    Device& device_;
    int repeats_;
};

}  // namespace voxwright
