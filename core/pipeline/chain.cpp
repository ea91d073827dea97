#include "core/pipeline/chain.hpp"

#include "core/pipeline/volume_loading.hpp"

namespace voxwright {

namespace {

/// An executor for `RecipeState`, with whole volumes on the device.
struct OnDevice {
    Device& device;
    int repeats = 0;
    const GlobalStatistics* global_statistics = nullptr;
    StepReport report;

    static const Header& header_of(const DeviceVolume& volume) { return volume.header; }
    [[nodiscard]] DeviceVolume open(const std::shared_ptr<Reader>& reader) const {
        return load_volume(device, *reader, device.progress());
    }

    DeviceVolume run(const Plan& plan, DeviceVolume input, const DeviceVolume* other, const DeviceVolume* sample,
                     bool is_step) {
        const Block* second = other != nullptr ? &other->block : nullptr;
        if (!is_step) {
            const Device::Watch watch(device, {.should_stop = device.progress().should_stop});
            return run_step(device, plan, std::move(input), second).volume;
        }
        if (sample != nullptr) input.sample = sample->block;
        StepResult result = repeats > 0 ? time_step(device, plan, std::move(input), repeats, second)
                                        : run_step(device, plan, std::move(input), second, global_statistics);
        report = std::move(result.report);
        return std::move(result.volume);
    }
};

RecipeState<DeviceVolume> first_state(Device& device, DeviceVolume input, Companions wanted,
                                      std::optional<DeviceVolume> scan) {
    OnDevice executor{device};
    return {executor, std::move(input), std::move(wanted), std::move(scan)};
}

Link link_of(const RecipeState<DeviceVolume>::Result& result) {
    Link link{result.volume, result.reference_image, result.scan};
    if (result.sample) link.volume.sample = result.sample->block;
    if (link.reference_image) link.reference_image->sample = link.volume.sample;
    return link;
}

}  // namespace

Chain::Chain(Device& device, DeviceVolume input, Companions wanted, std::optional<DeviceVolume> scan)
    : device_(&device), state_(first_state(device, std::move(input), std::move(wanted), std::move(scan))) {}

Link Chain::current() const {
    return link_of(state_.current());
}

Link Chain::input_of(const Invocation& invocation) const {
    return link_of(state_.input_of(invocation));
}

StepReport Chain::apply(const Invocation& invocation, int repeats, const GlobalStatistics* global_statistics) {
    OnDevice executor{*device_, repeats, global_statistics};
    state_.apply(executor, invocation);
    return std::move(executor.report);
}

Link Chain::finish() {
    OnDevice executor{*device_};
    state_.finish(executor);
    return current();
}

}  // namespace voxwright
