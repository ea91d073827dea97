#include "app/window/widgets/follow.hpp"

namespace voxwright {

namespace {

constexpr const char* follower_name = "follower";

/// Holds subscriptions. It is a child of their owner, so Qt destroys it with the owner.
class Follower : public QObject {
public:
    Follower(QObject* owner, const Events& events, std::function<void()> refresh)
        : QObject(owner), refresh_(std::move(refresh)) {
        setObjectName(follower_name);
        for (Event<>& followed : events) subscriptions_.emplace_back(followed.connect([this] { refresh_(); }));
    }

    void refresh() const { refresh_(); }

private:
    std::function<void()> refresh_;
    std::vector<Subscription> subscriptions_;
};

}  // namespace

void follow(QObject* owner, const Events& events, std::function<void()> refresh) {
    new Follower(owner, events, std::move(refresh));
}

void refresh_followers(const QObject& root) {
    for (const QObject* child : root.findChildren<QObject*>(follower_name))
        static_cast<const Follower*>(child)->refresh();
}

void enable_while(QAction* action, const Events& events, const std::function<bool()>& condition) {
    follow(action, events, [action, condition] { action->setEnabled(condition()); });
}

}  // namespace voxwright
