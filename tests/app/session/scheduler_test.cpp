#include <atomic>
#include <latch>

#include <gmock/gmock.h>

#include "app/session/scheduler.hpp"

namespace voxwright::test {
namespace {

using testing::ElementsAre;

class SchedulerTest : public testing::Test {
protected:
    void SetUp() override {
        scheduler_->failed.connect([this](const std::string& sentence) { log_.push_back(sentence); });
        scheduler_->start([] {});
    }

    Scheduler::Task noting(const std::string& name) {
        return {name, [this, name](const Progress&) -> Scheduler::Delivery {
                    return [this, name] { log_.push_back(name); };
                }};
    }

    /// Only cancelling ends it.
    Scheduler::Task endless() {
        return {"endless", [this](const Progress& progress) -> Scheduler::Delivery {
                    started_.count_down();
                    for (;; std::this_thread::yield()) progress.advance(0.5);
                }};
    }

    void settle() {
        for (; !scheduler_->is_idle(); std::this_thread::yield()) scheduler_->deliver();
    }

    std::vector<std::string> log_;
    std::latch started_{1};
    std::unique_ptr<Scheduler> scheduler_ = std::make_unique<Scheduler>();
};

TEST_F(SchedulerTest, TasksAreKeptAndOnlyTheNewestPreviewRuns) {
    const TaskId first = scheduler_->add(endless());
    started_.wait();
    scheduler_->set_preview(noting("old preview"));
    scheduler_->add(noting("first"));
    scheduler_->add({"failing", [](const Progress&) -> Scheduler::Delivery { throw Error("It failed."); }});
    scheduler_->set_preview(noting("new preview"));
    EXPECT_TRUE(scheduler_->activity().value_or(Activity{}).can_cancel());
    scheduler_->cancel(first);
    settle();
    EXPECT_THAT(log_, ElementsAre("first", "It failed.", "new preview"));
}

TEST_F(SchedulerTest, CancellingATaskThatHasEndedSparesTheNext) {
    std::latch may_end{1};
    scheduler_->cancelled.connect([this](const std::string& title) { log_.push_back(title + " cancelled"); });
    const TaskId open = scheduler_->add(noting("open"));
    const auto save = [&](const Progress& progress) {
        started_.count_down();
        may_end.wait();
        progress.check();
        return noting("save").run(progress);
    };
    scheduler_->add({"save", save, true});
    const TaskId waiting = scheduler_->add(noting("import"));
    scheduler_->add(noting("export"));
    started_.wait();
    scheduler_->cancel(open);
    scheduler_->cancel(waiting);
    may_end.count_down();
    settle();
    EXPECT_THAT(log_, ElementsAre("import cancelled", "open", "save", "export"));
}

TEST_F(SchedulerTest, ANewPreviewCancelsOneThatLasts) {
    scheduler_->set_preview(endless());
    started_.wait();
    scheduler_->set_preview(noting("new"));
    settle();
    EXPECT_THAT(log_, ElementsAre("new"));
}

TEST_F(SchedulerTest, ClosingCancelsALoadButFinishesAnExport) {
    std::atomic<bool> exported = false;
    scheduler_->add(endless());
    started_.wait();
    const auto save = [&](const Progress& progress) -> Scheduler::Delivery {
        progress.check();
        exported = true;
        return {};
    };
    scheduler_->add({"export", save, true});
    scheduler_.reset();
    EXPECT_TRUE(exported);
}

}  // namespace
}  // namespace voxwright::test
