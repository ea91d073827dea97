#pragma once

#include <QFrame>
#include <QPushButton>
#include <QTimer>

#include "app/session/session.hpp"

namespace voxwright {

/// The slider through the time points, and their playback. It shows while there are several.
class TimeBar : public QFrame {
public:
    explicit TimeBar(Session& session);

    void play(bool plays);
    [[nodiscard]] bool is_playing() const { return timer_.isActive(); }

private:
    void step(int count);
    void set_rate(double per_second);
    /// Playback waits for each frame, so none is skipped.
    void advance_if_due();

    Session& session_;
    QTimer timer_;
    QPushButton* button_;
    double per_second_ = 10;
    bool is_due_ = false;
    Subscription on_failure_;
};

}  // namespace voxwright
