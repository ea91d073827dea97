#include "core/pipeline/chain.hpp"

#include "core/pipeline/transfer.hpp"

namespace voxwright {

namespace {

/// An executor for `RecipeState`, with whole volumes on the device.
struct OnDevice {
    Device& device;
    int repeats = 0;
    const Survey* survey = nullptr;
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
                                        : run_step(device, plan, std::move(input), second, survey);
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
    Link link{result.volume, result.backdrop, result.scan};
    if (result.sample) link.volume.sample = result.sample->block;
    if (link.backdrop) link.backdrop->sample = link.volume.sample;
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

StepReport Chain::apply(const Invocation& invocation, int repeats, const Survey* survey) {
    OnDevice executor{*device_, repeats, survey};
    state_.apply(executor, invocation);
    return std::move(executor.report);
}

Link Chain::finish() {
    OnDevice executor{*device_};
    state_.finish(executor);
    return current();
}

}  // namespace voxwright
