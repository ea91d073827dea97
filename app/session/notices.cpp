#include "app/session/notices.hpp"

namespace voxwright {

void Notices::show(Notice notice) {
    current_ = std::move(notice);
    changed();
}

void Notices::add_warnings(const Warnings& warnings) {
    if (warnings.empty()) return;
    const std::string before = current_ && current_->level == Notice::Level::warning ? current_->text + ' ' : "";
    warn(before + paragraph_of(warnings));
}

void Notices::clear() {
    current_.reset();
    changed();
}

}  // namespace voxwright
