#pragma once

#include <boost/signals2/connection.hpp>
#include <boost/signals2/signal.hpp>

namespace voxwright {

/// Calls its listeners at once, in the order in which they connected. Only the session's thread emits events.
template <typename... Payload>
using Event = boost::signals2::signal<void(const Payload&...)>;

/// Holds what `Event::connect` returns, and disconnects the listener when it is destroyed.
using Subscription = boost::signals2::scoped_connection;

}  // namespace voxwright
