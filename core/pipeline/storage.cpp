#include "core/pipeline/storage.hpp"

#include <stdexcept>

#include "core/pipeline/volume_loading.hpp"

namespace voxwright {

std::vector<Slabs> Storage::further_of(const Operands& operands) {
    std::vector<Slabs> further;
    further.reserve(operands.further.size());
    for (const Operands::Further& own : operands.further) {
        further.push_back(voxels_of(*own.volume));
        if (own.sample) further.back().set_sample(voxels_of(*own.sample));
    }
    return further;
}

Held DeviceStorage::hold(DeviceVolume volume) const {
    Header header = volume.header;
    return std::make_shared<HeldVolume>(HeldVolume{std::move(header), Slabs(device_, std::move(volume))});
}

DeviceVolume DeviceStorage::input_of(const Operands& operands) {
    DeviceVolume input{operands.input->header, voxels_of(*operands.input).whole()};
    if (operands.sample) input.sample = voxels_of(*operands.sample).whole();
    return input;
}

const Slabs& DeviceStorage::voxels_of(HeldVolume& volume) {
    if (!volume.stored) throw std::logic_error("A whole volume is always stored.");
    return *volume.stored;
}

Held DeviceStorage::read(const VolumeSource& source, const Header& header) {
    const Progress progress = device_.progress();
    return hold(
        {header, source.is_resident() ? source.resident : load_volume(device_, *source.reader, progress).block});
}

Held DeviceStorage::run(const Plan& plan, Operands operands, bool is_step, StepReport& report) {
    DeviceVolume input = input_of(operands);
    operands.input.reset();
    const Block* other = operands.other ? &voxels_of(*operands.other).whole() : nullptr;
    const std::vector<Slabs> further = further_of(operands);
    StepResult result = is_step && repeats_ > 0
                            ? time_step(device_, plan, std::move(input), repeats_, other, further)
                            : run_step(device_, plan, std::move(input), other, operands.global_statistics, further);
    report = std::move(result.report);
    return hold(std::move(result.volume));
}

StepReport DeviceStorage::inspect(const Plan& plan, const Operands& operands, bool is_step) {
    Slabs input(device_, input_of(operands));
    input.global_statistics = operands.global_statistics;
    return median_report(is_step ? repeats_ : 0, [&] {
        device_.progress().check();
        Slabs output = input;
        return sweep_step(plan, input, output, operands.other ? &voxels_of(*operands.other) : nullptr,
                          further_of(operands));
    });
}

}  // namespace voxwright
