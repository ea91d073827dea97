#pragma once

#include <functional>
#include <vector>

#include <QAction>

#include "app/session/event.hpp"

namespace voxwright {

using Events = std::vector<std::reference_wrapper<Event<>>>;

/// Calls `refresh` after each of the events, until `owner` is destroyed.
void follow(QObject* owner, const Events& events, std::function<void()> refresh);

/// Calls every such function of `root` and its descendants, to give new widgets their first state.
void refresh_followers(const QObject& root);

/// Keeps `action` enabled for just as long as `condition` holds, which only these events can change.
void enable_while(QAction* action, const Events& events, const std::function<bool()>& condition);

}  // namespace voxwright
