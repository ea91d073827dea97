#pragma once

#include "core/pipeline/storage.hpp"

namespace voxwright {

/// Keeps volumes in files, and works on them in slabs that fit the device, on one rank or on several. Local steps in a
/// row share one pass, and what a global step needs or gives waits in scratch files.
class SlabStorage : public Storage {
public:
    /// A dry run touches no voxel. It only counts the passes and the disk, and throws if the thinnest slabs do not fit.
    SlabStorage(Device& device, std::shared_ptr<Spread> spread, bool is_dry_run)
        : device_(device), spread_(std::move(spread)), is_dry_run_(is_dry_run) {}

    Held read(const VolumeSource& source, const Header& header) override;
    Held run(const Plan& plan, Operands operands, bool is_step, StepReport& report) override;
    StepReport inspect(const Plan& plan, const Operands& operands, bool is_step) override;
    const Slabs& voxels_of(HeldVolume& volume) override;

    /// If it `has_one_writer` among several ranks, `writer` is null on all but the first.
    void write(HeldVolume& volume, Writer* writer, bool has_one_writer);

    [[nodiscard]] int passes() const { return passes_; }
    /// Of all ranks together.
    [[nodiscard]] std::int64_t most_disk() const { return most_disk_; }

private:
    struct Pass;

    std::shared_ptr<void> claim(std::int64_t bytes);
    /// The input of a global step, in slabs that leave room for its other volumes.
    Slabs input_for(const Plan& plan, const Operands& operands, bool gives_volume);
    Pass pass_to(HeldVolume& volume);
    void compute(HeldVolume& volume, const std::shared_ptr<SliceStore>& target);

    Device& device_;
    std::shared_ptr<Spread> spread_;
    bool is_dry_run_;
    int passes_ = 0;
    std::int64_t disk_ = 0;
    std::int64_t most_disk_ = 0;
};

}  // namespace voxwright
