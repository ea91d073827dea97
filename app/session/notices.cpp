#include "app/session/notices.hpp"

#include <fmt/format.h>

namespace voxwright {

void Notices::show(Notice notice) {
    current_ = std::move(notice);
    changed();
}

void Notices::add_warnings(const std::vector<std::string>& sentences) {
    if (sentences.empty()) return;
    const std::string before = current_ && current_->level == Notice::Level::warning ? current_->text + ' ' : "";
    warn(fmt::format("{}{}", before, fmt::join(sentences, " ")));
}

void Notices::clear() {
    current_.reset();
    changed();
}

}  // namespace voxwright
