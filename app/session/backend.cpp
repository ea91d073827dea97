#include "app/session/backend.hpp"

namespace voxwright {

WorkerContext::WorkerContext(Connection own, ContextMaker maker)
    : connection(std::move(own)),
      evaluator(*connection.device),
      previews(evaluator, connection.staging),
      make_context(std::move(maker)) {}

void WorkerContext::forget(const OpenOptions& options) {
    previews.forget();
    evaluator.reset(options);
}

void Backend::connect(Connection connection, std::function<void()> wake, ContextMaker make_context) {
    disconnect();
    worker_ = std::make_unique<WorkerContext>(std::move(connection), std::move(make_context));
    scheduler_.start(std::move(wake));
    connected();
}

void Backend::fail_to_connect(const std::string& sentence) {
    failure_ = sentence;
    notices_.report_error(sentence);
}

void Backend::disconnect() {
    if (!worker_) return;
    disconnecting();
    scheduler_.stop();
    worker_.reset();
}

bool Backend::require_device() {
    if (!worker_) notices_.report_error(failure_);
    return worker_ != nullptr;
}

}  // namespace voxwright
