#include "app/window/widgets/status_widgets.hpp"

#include <QHBoxLayout>
#include <QProgressBar>
#include <QStyle>
#include <QTimer>
#include <QToolButton>

#include "app/session/wording.hpp"
#include "app/window/widgets/follow.hpp"
#include "app/window/widgets/theme.hpp"
#include "core/text.hpp"

namespace voxwright {

QWidget* make_banner(Notices& notices) {
    auto* banner = new QFrame;
    banner->setObjectName("banner");
    QLabel* text = plain_label("notice");
    text->setObjectName("notice");
    text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    text->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* dismiss = new QToolButton;
    dismiss->setIcon(icon(Symbol::remove));
    dismiss->setToolTip("Dismiss");
    QObject::connect(dismiss, &QToolButton::clicked, banner, [&notices] { notices.clear(); });
    auto* row = new QHBoxLayout(banner);
    row->setContentsMargins(12, 4, 6, 4);
    row->addWidget(text, 1);
    row->addWidget(dismiss);

    // It covers a part of the views, so mere information leaves once there has been time to read it.
    auto* reading = new QTimer(banner);
    reading->setObjectName("reading_time");
    reading->callOnTimeout(banner, [banner, reading] {
        if (banner->underMouse()) return;
        reading->stop();
        banner->hide();
    });

    banner->hide();
    follow(banner, {notices.changed}, [&notices, banner, text, reading] {
        const auto& notice = notices.current();
        banner->setVisible(notice.has_value());
        reading->stop();
        if (!notice) return;
        if (notice->level == Notice::Level::information)
            reading->start(std::chrono::seconds(6) + std::chrono::milliseconds(60) * std::ssize(notice->text));
        text->setText(QString::fromStdString(in_window_terms(notice->text)));
        const QVariant level = static_cast<int>(notice->level);
        if (banner->property("level") == level) return;
        banner->setProperty("level", level);
        banner->style()->unpolish(banner);
        banner->style()->polish(banner);
    });
    return banner;
}

QWidget* make_activity_bar(Scheduler& scheduler) {
    auto* bar = new QWidget;
    bar->setObjectName("activity");
    QLabel* title = plain_label("activity");
    title->setWordWrap(false);
    auto* progress = new QProgressBar;
    progress->setTextVisible(false);
    progress->setFixedWidth(180);
    auto* cancel = new QToolButton;
    cancel->setObjectName("cancel");
    cancel->setText("Cancel");
    cancel->setToolTip("Stop this, and leave all as it was (Esc)");
    cancel->setShortcut(Qt::Key_Escape);
    // By the time of the click, the worker may have begun a task that the bar has not shown.
    const auto shown = std::make_shared<TaskId>(TaskId::none);
    QObject::connect(cancel, &QToolButton::clicked, bar, [&scheduler, shown] { scheduler.cancel(*shown); });
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(0, 0, 6, 0);
    row->addWidget(title);
    row->addWidget(progress);
    row->addWidget(cancel);

    bar->hide();
    follow(bar, {scheduler.activity_changed}, [&scheduler, shown, bar, title, progress, cancel] {
        // A bar that came and went with every move of a slider would only flicker.
        constexpr double lasting_milliseconds = 300;
        const auto activity = scheduler.activity();
        bar->setVisible(activity && (activity->can_cancel() || activity->milliseconds > lasting_milliseconds));
        *shown = activity ? activity->task : TaskId::none;
        if (!activity) return;
        title->setText(QString::fromStdString(activity->title + time_left(activity->fraction, activity->milliseconds)));
        progress->setValue(qRound(100 * activity->fraction));
        cancel->setVisible(activity->can_cancel());
    });
    return bar;
}

}  // namespace voxwright
