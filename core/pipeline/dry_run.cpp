#include "core/pipeline/dry_run.hpp"

#include <algorithm>

#include "core/pipeline/runner.hpp"

namespace voxwright {

namespace {

/// An executor for `RecipeState`. With a device, it counts the memory of the headers that are held.
class DryRun {
public:
    using Handle = std::shared_ptr<const Header>;

    DryRun(const Recipe& recipe, const Header& input, const Device* device, const Companions& wanted)
        : device_(device) {
        RecipeState<Handle> state(*this, hold(input), wanted);
        for (std::size_t i = 0; i < recipe.size(); ++i) {
            state.keep_only_for(std::span(recipe).subspan(i));
            state.apply(*this, recipe[i]);
        }
        state.finish(*this);
        result = *state.current().volume;
    }

    static const Header& header_of(const Handle& volume) { return *volume; }
    Handle open(const std::shared_ptr<Reader>& reader) { return hold(reader->header()); }

    Handle run(const Plan& plan, Handle input, const Handle* /*other*/, const Handle* /*sample*/, bool /*is_step*/) {
        if (device_ != nullptr) {
            const std::int64_t own = memory_needed(*device_, *input, plan, input.use_count() > 1);
            most_bytes = std::max(most_bytes, held_bytes_ - device_bytes(*input) + own);
        }
        input.reset();
        return hold(plan.output);
    }

    Header result;
    std::int64_t most_bytes = 0;

private:
    Handle hold(const Header& header) {
        most_bytes = std::max(most_bytes, held_bytes_ += device_bytes(header));
        return {std::make_unique<Header>(header).release(), [this](const Header* dropped) {
                    held_bytes_ -= device_bytes(*std::unique_ptr<const Header>(dropped));
                }};
    }

    const Device* device_;
    std::int64_t held_bytes_ = 0;
};

}  // namespace

Header plan_recipe(const Recipe& recipe, const Header& input) {
    return DryRun(recipe, input, nullptr, {}).result;
}

std::int64_t memory_needed(const Device& device, const Header& input, const Recipe& recipe, const Companions& wanted) {
    return DryRun(recipe, input, &device, wanted).most_bytes;
}

bool fits_at_once(const Device& device, const Header& input, const Recipe& recipe, const Companions& wanted) {
    const auto fits_a_buffer = [&](const Header& header) {
        return is_countable(header.grid.size) && device_bytes(header) <= device.memory().largest_buffer;
    };
    const DryRun run(recipe, input, &device, wanted);
    return fits_a_buffer(input) && fits_a_buffer(run.result) &&
           device.memory().in_use + run.most_bytes <= device.memory().budget;
}

}  // namespace voxwright
