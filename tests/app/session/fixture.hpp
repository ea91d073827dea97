#pragma once

#include <atomic>
#include <semaphore>
#include <thread>

#include <gmock/gmock.h>

#include "app/engine/catalogue.hpp"
#include "app/session/session.hpp"
#include "core/io/formats.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {

class SessionTest : public testing::Test {
protected:
    void SetUp() override { start({}); }
    void TearDown() override { session_.backend.disconnect(); }

    void start(const DeviceOptions& options) {
        write_volume(folder_ / "scan.nrrd", scan_);
        session_.backend.connect({.device = std::make_unique<Device>(device().info(), options)}, [this] {
            if (hold_worker_.exchange(false)) release_worker_.acquire();
        });
        session_.loader.open(folder_ / "scan.nrrd");
        settle();
    }

    void settle() {
        for (; !session_.scheduler.is_idle(); std::this_thread::sleep_for(std::chrono::milliseconds(1)))
            session_.scheduler.deliver();
    }

    StepId add(const char* name) {
        session_.stack.add_step(find_step(all_steps(), name));
        return session_.project.current().selected()->id;
    }

    void paint(std::uint8_t label, const Vector3& from, const Vector3& to) {
        session_.paint.begin_stroke(Vector3{0, 0, 1}, 1.5, label);
        for (const Vector3& index : {from, to})
            session_.paint.extend_stroke([&](Brush& brush) { brush.move_to(index); });
        session_.paint.end_stroke();
        settle();
    }

    Volume result() {
        session_.exporter.export_result(folder_ / "result.nrrd");
        settle();
        return read_volume(folder_ / "result.nrrd");
    }

    testing::AssertionResult shows(const std::vector<std::string>& steps) {
        return same_voxels(result(), run_steps(device(), scan_, steps));
    }

    std::vector<std::string> stack() const {
        std::vector<std::string> names;
        for (const StackEntry& entry : session_.project.current().stack) names.push_back(entry.invocation.step().name);
        return names;
    }

    std::string notice() const { return session_.notices.current().value_or(Notice{}).text; }

    TemporaryFolder folder_;
    Volume scan_ = phantom();
    std::atomic<bool> hold_worker_ = false;
    std::binary_semaphore release_worker_{0};
    Session session_;
};

}  // namespace voxwright::test
