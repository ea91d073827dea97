#pragma once

#include <functional>

#include "core/error.hpp"

namespace voxwright {

/// Progress reporting and cancellation for long work. Both members may be empty.
struct Progress {
    std::function<void(double fraction)> on_advance;
    std::function<bool()> should_stop;

    /// Throws `Cancelled` if the work should stop.
    void check() const {
        if (should_stop && should_stop()) throw Cancelled();
    }

    void advance(double fraction) const {
        check();
        if (on_advance) on_advance(fraction);
    }

    /// The progress of a subtask that covers the range from `begin` to `end` of this task.
    [[nodiscard]] Progress part(double begin, double end) const {
        return {[whole = *this, begin, end](double fraction) { whole.advance(begin + fraction * (end - begin)); },
                should_stop};
    }

    /// The progress of one of `count` equal subtasks.
    [[nodiscard]] Progress share(std::size_t index, std::size_t count) const {
        const auto fraction = [&](std::size_t tasks) {
            return static_cast<double>(tasks) / static_cast<double>(count);
        };
        return part(fraction(index), fraction(index + 1));
    }
};

}  // namespace voxwright
