#include "app/session/session.hpp"

namespace voxwright {

// These listeners need no subscription, since the events end with the session.
Session::Session() {
    scheduler.failed.connect([this](const std::string& sentence) { notices.report_error(sentence); });
    scheduler.cancelled.connect([this](const std::string& title) { notices.inform(title + " was cancelled."); });
    backend.disconnecting.connect([this] {
        preview.reset({});
        scan.reset({});
    });
}

Session::~Session() {
    // Tasks refer to the parts, so the worker must end first.
    backend.disconnect();
}

}  // namespace voxwright
