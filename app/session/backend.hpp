#pragma once

#include "app/engine/preview/drawing_device.hpp"
#include "app/engine/preview/preview.hpp"
#include "app/session/notices.hpp"
#include "app/session/scheduler.hpp"

namespace voxwright {

/// Makes an OpenGL context current on the calling thread, for as long as its result lives.
using ContextMaker = std::function<std::shared_ptr<void>()>;

/// What tasks compute with. Only the worker may use the evaluator and the previews.
struct WorkerContext {
    Connection connection;
    Evaluator evaluator;
    PreviewBuilder previews;
    /// For drawing figures. If it is empty, they are drawn through EGL.
    ContextMaker make_context;

    WorkerContext(Connection own, ContextMaker maker);
    /// Frees all results. The options are for the files that steps name from now on.
    void forget(const OpenOptions& options);
};

/// Owns the device, and runs the scheduler for as long as there is one.
class Backend {
public:
    Backend(Scheduler& scheduler, Notices& notices) : scheduler_(scheduler), notices_(notices) {}

    /// `wake` is called from another thread whenever `Scheduler::deliver` has something to do.
    void connect(Connection connection, std::function<void()> wake, ContextMaker make_context = nullptr);
    /// Reports why there is no device. `require_device` repeats it.
    void fail_to_connect(const std::string& sentence);
    /// Finishes exports, cancels all other tasks, and releases the device.
    void disconnect();

    /// Null unless connected.
    [[nodiscard]] const Connection* connection() const { return worker_ ? &worker_->connection : nullptr; }
    /// Whether there is a device. If not, a notice says why.
    bool require_device();
    /// Only while connected. It outlives every task.
    [[nodiscard]] WorkerContext& worker() { return *worker_; }

    Event<> connected;
    /// Listeners must release their device memory, and end any threads that post to the scheduler.
    Event<> disconnecting;

private:
    Scheduler& scheduler_;
    Notices& notices_;
    std::unique_ptr<WorkerContext> worker_;
    std::string failure_ = "No device is ready yet.";
};

}  // namespace voxwright
