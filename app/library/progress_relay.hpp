#pragma once

#include <atomic>
#include <chrono>
#include <exception>
#include <thread>

#include "core/progress.hpp"

namespace voxwright::api {

/// Tells a user's callback of the progress of one call: not too often, and only on the thread that made the call. An
/// exception from the callback cancels the work on all threads.
class ProgressRelay {
public:
    explicit ProgressRelay(const std::function<void(double)>& callback) : callback_(callback) {}

    [[nodiscard]] Progress progress() {
        if (!callback_) return {};
        return {[this](double fraction) { fraction_ = fraction; }, [this] { return should_stop(); }};
    }

    /// For work that was cancelled.
    [[noreturn]] void rethrow() const { std::rethrow_exception(thrown_); }

private:
    using Clock = std::chrono::steady_clock;
    static constexpr std::chrono::milliseconds interval{50};

    bool should_stop() {
        if (is_cancelled_ || std::this_thread::get_id() != caller_ || Clock::now() < due_) return is_cancelled_;
        try {
            callback_(fraction_);
        } catch (...) {
            thrown_ = std::current_exception();
            is_cancelled_ = true;
        }
        due_ = Clock::now() + interval;
        return is_cancelled_;
    }

    const std::function<void(double)>& callback_;
    std::thread::id caller_ = std::this_thread::get_id();
    Clock::time_point due_ = Clock::now() + interval;
    std::atomic<double> fraction_ = 0;
    std::atomic<bool> is_cancelled_ = false;
    std::exception_ptr thrown_;
};

}  // namespace voxwright::api
