#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "core/progress.hpp"
#include "core/stopwatch.hpp"

namespace voxwright {

/// What the worker is busy with.
struct Activity {
    std::string title;
    double fraction = 0;
    double milliseconds = 0;
    bool can_cancel = false;
};

/// The one thread that reads, computes and writes. Its owner's thread never waits for it, except at the very end.
class Worker {
public:
    /// Runs on the owner's thread, within `deliver`.
    using Delivery = std::function<void()>;

    struct Job {
        std::string title;
        std::function<Delivery(const Progress&)> run;
        /// A job that must not be lost, such as an export, is finished even if the worker is told to end.
        bool outlasts_closing = false;
    };

    /// `wake` is called from the worker's thread when there is news. `fail` gets the sentence of a job that threw.
    Worker(std::function<void()> wake, std::function<void(const std::string&)> fail);
    ~Worker();
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;

    /// Tasks run in order, and only `cancel_task` drops one.
    void add_task(Job job);
    void cancel_task();
    /// Replaces any preview that still waits. One that runs is cancelled unless it ends soon, so that a steady drag
    /// of a slider still gives pictures.
    void set_preview(Job job);

    /// For a running job, to hand over a first result. A preview that has done so is cancelled without patience.
    void post(Delivery delivery);

    void deliver();
    [[nodiscard]] std::optional<Activity> activity() const;
    /// Whether nothing runs, waits, or has yet to be delivered.
    [[nodiscard]] bool is_idle() const;

private:
    struct Running {
        Job job;
        bool is_preview = false;
        bool cancelled = false;
        bool has_posted = false;
        bool gave_way = false;
        double fraction = 0;
        Stopwatch clock;
        double last_news = 0;
    };

    void loop();
    std::optional<Job> take_job();
    Delivery attempt(const Job& job);
    [[nodiscard]] bool should_stop();
    void advance(double fraction);

    std::function<void()> wake_;
    std::function<void(const std::string&)> fail_;
    mutable std::mutex mutex_;
    std::condition_variable work_arrived_;
    std::deque<Job> tasks_;
    std::optional<Job> preview_;
    bool is_running_ = false;
    Running running_;
    std::vector<Delivery> finished_;
    bool closing_ = false;
    std::thread thread_;  // last, since it uses all the rest
};

}  // namespace voxwright
