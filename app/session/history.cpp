#include "app/session/history.hpp"

#include <utility>

namespace voxwright {

void History::record(Project project, std::string gesture) {
    if (project == present_) return;
    if (gesture.empty() || gesture != gesture_) past_.push_back(present_);
    present_ = std::move(project);
    gesture_ = std::move(gesture);
    future_.clear();
}

void History::amend(const std::function<void(Project&)>& change) {
    change(present_);
    for (Project& project : past_) change(project);
    for (Project& project : future_) change(project);
}

void History::travel(std::vector<Project>& from, std::vector<Project>& to) {
    if (from.empty()) return;
    end_gesture();
    to.push_back(std::exchange(present_, std::move(from.back())));
    from.pop_back();
}

}  // namespace voxwright
