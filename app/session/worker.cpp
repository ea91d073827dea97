#include "app/session/worker.hpp"

#include <utility>

namespace voxwright {

namespace {

constexpr double patience_milliseconds = 250;
/// A preview that takes longer gives way to a task, and starts again afterwards.
constexpr double patience_of_tasks = 2000;
constexpr double news_milliseconds = 100;

}  // namespace

Worker::Worker(std::function<void()> wake, std::function<void(const std::string&)> fail)
    : wake_(std::move(wake)), fail_(std::move(fail)), thread_([this] { loop(); }) {}

Worker::~Worker() {
    {
        const std::scoped_lock lock(mutex_);
        closing_ = true;
        preview_.reset();
        std::erase_if(tasks_, [](const Job& job) { return !job.outlasts_closing; });
    }
    work_arrived_.notify_one();
    thread_.join();
}

void Worker::add_task(Job job) {
    const std::scoped_lock lock(mutex_);
    tasks_.push_back(std::move(job));
    work_arrived_.notify_one();
}

void Worker::cancel_task() {
    const std::scoped_lock lock(mutex_);
    if (is_running_ && !running_.is_preview) {
        running_.cancelled = true;
    } else if (!tasks_.empty()) {
        tasks_.pop_front();
    }
}

void Worker::set_preview(Job job) {
    const std::scoped_lock lock(mutex_);
    preview_ = std::move(job);
    work_arrived_.notify_one();
}

void Worker::post(Delivery delivery) {
    {
        const std::scoped_lock lock(mutex_);
        finished_.push_back(std::move(delivery));
        running_.has_posted = true;
    }
    wake_();
}

void Worker::deliver() {
    std::vector<Delivery> deliveries;
    {
        const std::scoped_lock lock(mutex_);
        deliveries.swap(finished_);
    }
    for (const Delivery& delivery : deliveries) delivery();
}

std::optional<Activity> Worker::activity() const {
    const std::scoped_lock lock(mutex_);
    if (!tasks_.empty() && (!is_running_ || running_.is_preview)) return Activity{tasks_.front().title, 0, 0, true};
    if (!is_running_) return std::nullopt;
    return Activity{running_.job.title, running_.fraction, running_.clock.milliseconds(), !running_.is_preview};
}

bool Worker::is_idle() const {
    const std::scoped_lock lock(mutex_);
    return !is_running_ && tasks_.empty() && !preview_ && finished_.empty();
}

void Worker::loop() {
    while (true) {
        std::optional<Job> job = take_job();
        if (!job) return;
        Delivery delivery = attempt(*job);
        if (const std::scoped_lock lock(mutex_); running_.gave_way && !preview_ && !closing_) preview_.swap(job);
        job.reset();
        {
            const std::scoped_lock lock(mutex_);
            if (delivery) finished_.push_back(std::move(delivery));
            is_running_ = false;
        }
        wake_();
    }
}

std::optional<Worker::Job> Worker::take_job() {
    std::unique_lock lock(mutex_);
    work_arrived_.wait(lock, [&] { return closing_ || !tasks_.empty() || preview_; });
    const bool is_preview = tasks_.empty();
    std::optional<Job> job = is_preview ? std::exchange(preview_, std::nullopt) : std::move(tasks_.front());
    if (!is_preview) tasks_.pop_front();
    if (job)
        running_ = {.job = {.title = job->title, .outlasts_closing = job->outlasts_closing}, .is_preview = is_preview};
    is_running_ = job.has_value();
    return job;
}

Worker::Delivery Worker::attempt(const Job& job) {
    try {
        return job.run({[this](double fraction) { advance(fraction); }, [this] { return should_stop(); }});
    } catch (const Cancelled&) {
        return {};
    } catch (const std::exception& failure) {
        return [this, sentence = sentence_for(failure)] { fail_(sentence); };
    }
}

bool Worker::should_stop() {
    const std::scoped_lock lock(mutex_);
    if (running_.cancelled || (closing_ && !running_.job.outlasts_closing)) return true;
    running_.gave_way |= running_.is_preview && !tasks_.empty() && running_.clock.milliseconds() > patience_of_tasks;
    if (running_.gave_way) return true;
    return running_.is_preview && preview_ &&
           (running_.has_posted || running_.clock.milliseconds() > patience_milliseconds);
}

void Worker::advance(double fraction) {
    {
        const std::scoped_lock lock(mutex_);
        running_.fraction = fraction;
        if (running_.clock.milliseconds() < running_.last_news + news_milliseconds) return;
        running_.last_news = running_.clock.milliseconds();
    }
    wake_();
}

}  // namespace voxwright
