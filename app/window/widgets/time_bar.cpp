#include "app/window/widgets/time_bar.hpp"

#include <algorithm>

#include <QLabel>
#include <fmt/format.h>

#include "app/window/widgets/controls.hpp"
#include "app/window/widgets/follow.hpp"

namespace voxwright {

TimeBar::TimeBar(Session& session)
    : session_(session),
      button_(make_button({"play", "Play", "Play through the time points (Space)"}, [this] { play(!is_playing()); })) {
    setObjectName("time_bar");
    button_->setFixedWidth(70);
    const auto go_to = [&session](std::optional<double> time) {
        if (time) session.project.show_time(std::llround(std::clamp(*time, 0.0, 1e9)));
    };
    auto* slider = new ValueSlider("time_point", {.on_slide = go_to, .on_typed = [go_to](const std::string& text) {
                                                      go_to(number_in(text, ""));
                                                  }});
    slider->setToolTip("The time point, counted from 0 (keys , and .)");
    auto* seconds = new QLabel;
    seconds->setFixedWidth(130);
    ValueField* rate = make_number_field(
        session, {session.project.changed}, {"playback_rate", "", "Time points per second"},
        [this] { return per_second_; }, [this](double typed) { set_rate(typed); });
    QHBoxLayout* row = row_of({button_, new QLabel("Time point"), slider, seconds, rate, new QLabel("fps")});
    row->setStretchFactor(slider, 1);
    row->setContentsMargins(8, 3, 8, 3);
    setLayout(row);

    add_shortcut(this, Qt::Key_Space, "Play or pause the time points", [this] { play(!is_playing()); });
    add_shortcut(this, Qt::Key_Comma, "Previous time point", [this] { step(-1); });
    add_shortcut(this, Qt::Key_Period, "Next time point", [this] { step(1); });

    timer_.setTimerType(Qt::PreciseTimer);
    connect(&timer_, &QTimer::timeout, this, [this] {
        is_due_ = true;
        advance_if_due();
    });
    follow(this, {session.scheduler.activity_changed}, [this] { advance_if_due(); });
    on_failure_ = session.scheduler.failed.connect([this](const std::string&) { play(false); });
    follow(this, {session.scan.changed}, [this, rate] {
        play(false);
        // In real time, unless that is too slow or too quick to watch.
        const double own = 1 / session_.scan.choices().seconds_between_times.value_or(0.1);
        set_rate(own >= 2 && own <= 60 ? own : 10);
        rate->display(fmt::format("{:.6g}", per_second_));
    });
    follow(this, {session.scan.changed, session.project.changed}, [this, slider, seconds] {
        const std::int64_t last = session_.project.times() - 1;
        setVisible(last > 0);
        if (last == 0) return play(false);
        const auto time = static_cast<double>(session_.project.current().time);
        slider->display(time, fmt::format("{}", time), {0, static_cast<double>(last)}, static_cast<int>(last));
        const auto& interval = session_.scan.choices().seconds_between_times;
        seconds->setText(QString("of 0 to %1").arg(last) +
                         (interval ? QString(", %1 s").arg(time * *interval, 0, 'g', 4) : ""));
    });
}

void TimeBar::play(bool plays) {
    is_due_ = false;
    plays ? timer_.start() : timer_.stop();
    button_->setText(plays ? "Pause" : "Play");
}

void TimeBar::step(int count) {
    const std::int64_t times = session_.project.times();
    session_.project.show_time((session_.project.current().time + count + times) % times);
}

void TimeBar::set_rate(double per_second) {
    per_second_ = std::clamp(per_second, 0.1, 240.0);
    timer_.setInterval(static_cast<int>(1000 / per_second_));
}

void TimeBar::advance_if_due() {
    if (session_.scheduler.is_idle() && std::exchange(is_due_, false)) step(1);
}

}  // namespace voxwright
