#include "app/session/scheduler.hpp"

#include <algorithm>
#include <utility>

namespace voxwright {

namespace {

/// A preview that has run for longer is cancelled by the next one.
constexpr double preview_grace_milliseconds = 250;
/// A preview that has run for longer gives way to a task, and starts again afterwards.
constexpr double task_delay_milliseconds = 2000;
constexpr double progress_interval_milliseconds = 100;

}  // namespace

void Scheduler::start(std::function<void()> wake) {
    wake_ = std::move(wake);
    closing_ = false;
    thread_ = std::thread([this] { loop(); });
}

void Scheduler::stop() {
    if (!thread_.joinable()) return;
    {
        const std::scoped_lock lock(mutex_);
        closing_ = true;
        preview_.reset();
        std::erase_if(tasks_, [](const Entry& entry) { return !entry.task.outlasts_closing; });
    }
    work_arrived_.notify_one();
    thread_.join();
    finished_.clear();
}

TaskId Scheduler::add(Task task) {
    const TaskId id{++last_id_};
    {
        const std::scoped_lock lock(mutex_);
        tasks_.push_back({id, std::move(task)});
    }
    work_arrived_.notify_one();
    activity_changed();
    return id;
}

void Scheduler::cancel(TaskId id) {
    std::string title;
    {
        const std::scoped_lock lock(mutex_);
        if (const auto waiting = std::ranges::find(tasks_, id, &Entry::id); waiting != tasks_.end()) {
            title = waiting->task.title;
            tasks_.erase(waiting);
        } else if (is_running_ && running_.id == id && !running_.is_preview()) {
            title = running_.title;
            running_.is_cancelled = true;
        } else {
            return;
        }
    }
    cancelled(title);
    activity_changed();
}

void Scheduler::set_preview(Task task) {
    const std::scoped_lock lock(mutex_);
    preview_ = std::move(task);
    work_arrived_.notify_one();
}

void Scheduler::drop_preview() {
    set_preview({"", [](const Progress&) { return Delivery(); }});
}

void Scheduler::post(Delivery delivery) {
    {
        const std::scoped_lock lock(mutex_);
        finished_.push_back(std::move(delivery));
        running_.has_posted = true;
    }
    wake_();
}

void Scheduler::deliver() {
    std::deque<Delivery> deliveries;
    {
        const std::scoped_lock lock(mutex_);
        deliveries.swap(finished_);
    }
    // Each is destroyed before the next runs, since it may hold a lock on edits.
    for (; !deliveries.empty(); deliveries.pop_front()) deliveries.front()();
    activity_changed();
}

std::optional<Activity> Scheduler::activity() const {
    const std::scoped_lock lock(mutex_);
    if (!tasks_.empty() && (!is_running_ || running_.is_preview()))
        return Activity{tasks_.front().id, tasks_.front().task.title};
    if (!is_running_) return std::nullopt;
    return Activity{running_.id, running_.title, running_.fraction, running_.clock.milliseconds()};
}

bool Scheduler::is_idle() const {
    const std::scoped_lock lock(mutex_);
    return !is_running_ && tasks_.empty() && !preview_ && finished_.empty();
}

void Scheduler::loop() {
    while (true) {
        std::optional<Task> task = take_next();
        if (!task) return;
        Delivery delivery = attempt(*task);
        if (const std::scoped_lock lock(mutex_); running_.gave_way && !preview_ && !closing_) preview_.swap(task);
        task.reset();
        {
            const std::scoped_lock lock(mutex_);
            if (delivery) finished_.push_back(std::exchange(delivery, nullptr));
            is_running_ = false;
        }
        wake_();
    }
}

std::optional<Scheduler::Task> Scheduler::take_next() {
    std::unique_lock lock(mutex_);
    work_arrived_.wait(lock, [&] { return closing_ || !tasks_.empty() || preview_; });
    const TaskId id = tasks_.empty() ? TaskId::none : tasks_.front().id;
    std::optional<Task> task = tasks_.empty() ? std::exchange(preview_, std::nullopt) : std::move(tasks_.front().task);
    if (!tasks_.empty()) tasks_.pop_front();
    if (task) running_ = {.id = id, .title = task->title, .outlasts_closing = task->outlasts_closing};
    is_running_ = task.has_value();
    return task;
}

Scheduler::Delivery Scheduler::attempt(const Task& task) {
    try {
        return task.run({[this](double fraction) { advance(fraction); }, [this] { return should_stop(); }});
    } catch (const Cancelled&) {
        return {};
    } catch (const std::exception& failure) {
        return [this, sentence = sentence_for(failure)] { failed(sentence); };
    }
}

bool Scheduler::should_stop() {
    const std::scoped_lock lock(mutex_);
    if (running_.is_cancelled || (closing_ && !running_.outlasts_closing)) return true;
    if (!running_.is_preview()) return false;
    const double milliseconds = running_.clock.milliseconds();
    running_.gave_way |= !tasks_.empty() && milliseconds > task_delay_milliseconds;
    return running_.gave_way || (preview_ && (running_.has_posted || milliseconds > preview_grace_milliseconds));
}

void Scheduler::advance(double fraction) {
    {
        const std::scoped_lock lock(mutex_);
        running_.fraction = fraction;
        if (running_.clock.milliseconds() < running_.last_wake + progress_interval_milliseconds) return;
        running_.last_wake = running_.clock.milliseconds();
    }
    wake_();
}

}  // namespace voxwright
