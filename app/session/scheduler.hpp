#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <thread>

#include "app/session/event.hpp"
#include "core/progress.hpp"
#include "core/stopwatch.hpp"

namespace voxwright {

/// A scheduler never uses one twice.
enum class TaskId : std::uint64_t { none };

/// What the worker is busy with.
struct Activity {
    /// `none` for a preview.
    TaskId task = TaskId::none;
    std::string title;
    double fraction = 0;
    double milliseconds = 0;

    [[nodiscard]] bool can_cancel() const { return task != TaskId::none; }
};

/// Runs tasks and previews on the worker, the one thread that reads, computes and writes. The session's thread waits
/// for it only in `stop`.
class Scheduler {
public:
    /// Runs on the session's thread, within `deliver`.
    using Delivery = std::function<void()>;

    struct Task {
        std::string title;
        std::function<Delivery(const Progress&)> run;
        /// A task that must not be lost, such as an export, is finished even if the scheduler is stopped.
        bool outlasts_closing = false;
    };

    Scheduler() = default;
    ~Scheduler() { stop(); }
    Scheduler(const Scheduler&) = delete;
    Scheduler& operator=(const Scheduler&) = delete;

    /// `wake` is called from another thread whenever `deliver` has something to do.
    void start(std::function<void()> wake);
    /// Finishes the tasks that outlast closing, cancels the rest, and drops all results.
    void stop();

    /// Tasks run in order.
    TaskId add(Task task);
    /// Does nothing if that task has ended.
    void cancel(TaskId id);
    /// Replaces any preview that is still waiting. A running one is cancelled unless it ends soon, so that a steady
    /// drag of a slider still gives pictures.
    void set_preview(Task task);
    /// Drops any preview that is still waiting, and cancels a running one in the same way.
    void drop_preview();

    /// Hands over an early result, from any thread. A preview that has done so is cancelled at once by the next.
    void post(Delivery delivery);

    /// Applies the results that have arrived.
    void deliver();
    [[nodiscard]] std::optional<Activity> activity() const;
    /// Whether nothing runs, waits, or has yet to be delivered.
    [[nodiscard]] bool is_idle() const;

    /// `activity` or `is_idle` may have changed.
    Event<> activity_changed;
    /// Carries the message of a task or preview that threw.
    Event<std::string> failed;
    /// Carries the task's title.
    Event<std::string> cancelled;

private:
    struct Entry {
        /// `none` for a preview.
        TaskId id = TaskId::none;
        Task task;
    };

    struct Running {
        TaskId id = TaskId::none;
        std::string title;
        bool outlasts_closing = false;
        bool is_cancelled = false;
        bool has_posted = false;
        bool gave_way = false;
        double fraction = 0;
        Stopwatch clock;
        double last_wake = 0;

        [[nodiscard]] bool is_preview() const { return id == TaskId::none; }
    };

    void loop();
    std::optional<Task> take_next();
    Delivery attempt(const Task& task);
    [[nodiscard]] bool should_stop();
    void advance(double fraction);

    std::function<void()> wake_;
    std::uint64_t last_id_ = 0;
    std::thread thread_;

    mutable std::mutex mutex_;
    std::condition_variable work_arrived_;
    std::deque<Entry> tasks_;
    std::optional<Task> preview_;
    bool is_running_ = false;
    Running running_;
    std::deque<Delivery> finished_;
    bool closing_ = false;
};

}  // namespace voxwright
