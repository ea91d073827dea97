#pragma once

#include <memory>
#include <utility>

namespace voxwright {

/// A shared handle to device memory. The memory returns to its pool when the last copy is destroyed, on any thread.
class Buffer {
public:
    struct Native;

    Buffer() = default;
    explicit Buffer(std::shared_ptr<const Native> native) : native_(std::move(native)) {}

    [[nodiscard]] const Native& native() const { return *native_; }
    /// Whether no other handle refers to the memory, so that it may be overwritten.
    [[nodiscard]] bool is_sole_owner() const { return native_.use_count() == 1; }

    bool operator==(const Buffer&) const = default;

private:
    std::shared_ptr<const Native> native_;
};

}  // namespace voxwright
