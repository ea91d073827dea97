#include "core/pipeline/chain.hpp"

#include <algorithm>

#include "core/pipeline/kept_results.hpp"
#include "core/pipeline/transfer.hpp"

namespace voxwright {

namespace {

/// Follows a recipe through headers alone. With a device, it also counts memory.
std::pair<Header, std::int64_t> rehearse(const Recipe& recipe, const Header& input, const Device* device) {
    std::map<std::string, Header> kept{{original_name, input}};
    Header current = input;
    std::string current_name = original_name;
    std::int64_t most = device_bytes(input);
    for (std::size_t i = 0; i < recipe.size(); ++i) {
        const Invocation& invocation = recipe[i];
        drop_unused(kept, std::span(recipe).subspan(i));
        const Header source = source_of(invocation, kept, current);
        const Plan plan = invocation.plan(source);
        const auto* from = invocation.find<std::string>("from");
        const std::string source_name = from != nullptr ? *from : current_name;

        std::int64_t others = 0;
        for (const auto& [name, header] : kept) others += name == source_name ? 0 : device_bytes(header);
        if (const auto file = other_of(invocation, kept, source, std::identity()).file)
            others += device_bytes(file->header());
        if (device != nullptr)
            most = std::max(most, others + memory_needed(*device, source, plan, kept.contains(source_name)));

        current = plan.output;
        current_name = text_of(invocation.value("as"));
        keep_result(invocation, kept, current);
    }
    return {current, most};
}

}  // namespace

Header plan_recipe(const Recipe& recipe, const Header& input) {
    return rehearse(recipe, input, nullptr).first;
}

std::int64_t memory_needed(const Device& device, const Header& input, const Recipe& recipe) {
    return rehearse(recipe, input, &device).second;
}

bool fits_at_once(const Device& device, const Header& input, const Recipe& recipe) {
    const auto fits_a_buffer = [&](const Header& header) {
        return is_countable(header.grid.size) && device_bytes(header) <= device.info().largest_buffer_bytes;
    };
    const auto [result, bytes] = rehearse(recipe, input, &device);
    return fits_a_buffer(input) && fits_a_buffer(result) && device.memory().in_use + bytes <= device.memory().budget;
}

Chain::Chain(DeviceVolume input, bool keeps_backdrops)
    : keeps_backdrops_(keeps_backdrops), current_{std::move(input), {}} {
    if (keeps_backdrops && current_.volume.header.kind == Kind::intensity) current_.backdrop = current_.volume;
    kept_.emplace(original_name, current_);
}

const Link& Chain::input_of(const Invocation& invocation) const {
    return source_of(invocation, kept_, current_);
}

void Chain::keep_only_for(std::span<const Invocation> remaining) {
    drop_unused(kept_, remaining);
}

StepReport Chain::apply(Device& device, const Invocation& invocation, int repeats, const Survey* survey) {
    Link input = input_of(invocation);
    const Plan plan = invocation.plan(input.volume.header);
    const bool changes_grid = plan.output.grid != input.volume.header.grid;
    current_ = {};
    if (plan.output.kind == Kind::intensity) input.backdrop.reset();

    const auto other =
        other_of(invocation, kept_, input.volume.header, [](const Link& link) { return link.volume.header; });
    std::optional<Block> second;
    if (other.kept != nullptr) second = other.kept->volume.block;
    if (other.file) second = load_volume(device, *other.file, device.progress()).block;
    const Block* other_block = second ? &*second : nullptr;
    StepResult result = repeats > 0 ? time_step(device, plan, std::move(input.volume), repeats, other_block)
                                    : run_step(device, plan, std::move(input.volume), other_block, survey);

    current_ = {std::move(result.volume), std::move(input.backdrop)};
    if (current_.backdrop && changes_grid) {
        // The scan under the labels is cropped or resampled with them.
        current_.backdrop = run_step(device, invocation.plan(current_.backdrop->header), *current_.backdrop).volume;
    }
    if (keeps_backdrops_ && plan.output.kind == Kind::intensity) current_.backdrop = current_.volume;
    keep_result(invocation, kept_, current_);
    return std::move(result.report);
}

}  // namespace voxwright
