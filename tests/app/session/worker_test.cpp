#include <atomic>
#include <latch>

#include <gmock/gmock.h>

#include "app/session/worker.hpp"

namespace voxwright::test {
namespace {

using testing::ElementsAre;

class WorkerTest : public testing::Test {
protected:
    Worker::Job noting(const std::string& name) {
        return {name,
                [this, name](const Progress&) -> Worker::Delivery { return [this, name] { log_.push_back(name); }; }};
    }

    /// Only cancelling ends it.
    Worker::Job endless() {
        return {"endless", [this](const Progress& progress) -> Worker::Delivery {
                    started_.count_down();
                    for (;; std::this_thread::yield()) progress.advance(0.5);
                }};
    }

    void settle() {
        for (; !worker_->is_idle(); std::this_thread::yield()) worker_->deliver();
    }

    std::vector<std::string> log_;
    std::latch started_{1};
    std::unique_ptr<Worker> worker_ =
        std::make_unique<Worker>([] {}, [this](const std::string& sentence) { log_.push_back(sentence); });
};

TEST_F(WorkerTest, TasksAreKeptAndOnlyTheNewestPreviewRuns) {
    worker_->add_task(endless());
    started_.wait();
    worker_->set_preview(noting("old preview"));
    worker_->add_task(noting("first"));
    worker_->add_task({"failing", [](const Progress&) -> Worker::Delivery { throw Error("It failed."); }});
    worker_->set_preview(noting("new preview"));
    EXPECT_TRUE(worker_->activity().value_or(Activity{}).can_cancel);
    worker_->cancel_task();
    settle();
    EXPECT_THAT(log_, ElementsAre("first", "It failed.", "new preview"));
}

TEST_F(WorkerTest, ANewPreviewCancelsOneThatLasts) {
    worker_->set_preview(endless());
    started_.wait();
    worker_->set_preview(noting("new"));
    settle();
    EXPECT_THAT(log_, ElementsAre("new"));
}

TEST_F(WorkerTest, ClosingCancelsALoadButFinishesAnExport) {
    std::atomic<bool> exported = false;
    worker_->add_task(endless());
    started_.wait();
    const auto save = [&](const Progress& progress) -> Worker::Delivery {
        progress.check();
        exported = true;
        return {};
    };
    worker_->add_task({"export", save, true});
    worker_.reset();
    EXPECT_TRUE(exported);
}

}  // namespace
}  // namespace voxwright::test
