#include "app/window/panels/animation_panel.hpp"

#include <cmath>

#include <QFormLayout>
#include <fmt/format.h>

#include "app/window/dialogs/file_dialog.hpp"
#include "app/window/widgets/controls.hpp"
#include "app/window/widgets/follow.hpp"
#include "app/window/widgets/theme.hpp"
#include "core/io/picture/movie.hpp"

namespace voxwright {

namespace {

constexpr double seconds_between_keyframes = 2;
constexpr int longest_seconds = AnimationSettings::longest_seconds;

/// Puts the buttons at the bottom, so that those of all groups line up.
QLayout* above(QLayout* form, QLayout* buttons) {
    auto* group = new QVBoxLayout;
    group->setSpacing(6);
    group->addLayout(form);
    group->addStretch();
    group->addLayout(buttons);
    return group;
}

}  // namespace

AnimationPanel::AnimationPanel(Session& session, Tools& tools)
    : session_(session), tools_(tools), list_(new QListWidget) {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(12, 8, 12, 6);
    row->setSpacing(22);
    row->addLayout(make_figure_group());
    row->addLayout(make_movie_group());
    row->addLayout(make_keyframe_group(), 1);
    follow(this, {session.scan.changed, session.project.changed, session.view.changed}, [this] { refresh(); });
}

void AnimationPanel::showEvent(QShowEvent* /*event*/) {
    tools_.shows_figure_frame = true;
    tools_.changed();
}

void AnimationPanel::hideEvent(QHideEvent* /*event*/) {
    tools_.shows_figure_frame = false;
    tools_.changed();
}

ValueField* AnimationPanel::count_field(const char* name, const QString& tip, int AnimationSettings::*count, int most) {
    return make_number_field(
        session_, {session_.view.changed}, {name, "", tip},
        [this, count] { return session_.view.animation_settings().*count; },
        [this, count, most](double typed) {
            if (typed < 1 || typed > most)
                return session_.notices.report_error(fmt::format("That must be from 1 to {}.", most));
            AnimationSettings settings = session_.view.animation_settings();
            settings.*count = static_cast<int>(std::lround(typed));
            session_.view.set_animation_settings(settings);
        });
}

QLayout* AnimationPanel::make_figure_group() {
    auto* form = new QFormLayout;
    form->addRow(heading("Picture"));
    form->addRow("Size", row_of({count_field("figure_width", "The width of figures and movies",
                                             &AnimationSettings::width, FigureOptions::largest_side),
                                 new QLabel(" × "),
                                 count_field("figure_height", "The height of figures and movies",
                                             &AnimationSettings::height, FigureOptions::largest_side),
                                 new QLabel("  DPI "),
                                 count_field("figure_dpi", "The resolution that a PNG file records, in dots per inch",
                                             &AnimationSettings::dots_per_inch, FigureOptions::most_dots_per_inch)}));
    QCheckBox* transparent = make_tick(
        {session_.view.changed}, {"transparent", "Transparent", "For PNG files; MP4 always has the background"},
        [this] { return session_.view.animation_settings().is_transparent; },
        [this](bool ticked) {
            AnimationSettings settings = session_.view.animation_settings();
            settings.is_transparent = ticked;
            session_.view.set_animation_settings(settings);
        });
    form->addRow("Layout", make_choice(
                               {session_.view.changed}, {"figure_layout", "", "One view, or the whole layout"},
                               {"The large view", "All views, 3D large", "All views, axial large",
                                "All views, coronal large", "All views, sagittal large", "All views, 2 × 2"},
                               [this] {
                                   const auto& layout = session_.view.animation_settings().layout;
                                   return layout ? static_cast<int>(*layout) + 1 : 0;
                               },
                               [this](int index) {
                                   AnimationSettings settings = session_.view.animation_settings();
                                   settings.layout = index > 0 ? std::optional(Arrangement(index - 1)) : std::nullopt;
                                   session_.view.set_animation_settings(settings);
                               }));
    auto* text = new ValueField(
        [this](const std::string& typed) { session_.view.change([&](View& view) { view.annotations.text = typed; }); },
        ValueField::Content::name);
    text->setObjectName("figure_text");
    text->setToolTip("A title, at the top of the large view");
    text->setMaximumWidth(QWIDGETSIZE_MAX);
    text->setAlignment(Qt::AlignLeft);
    follow(text, {session_.view.changed}, [this, text] { text->display(session_.view.current().annotations.text); });
    form->addRow("Title", text);
    form->addRow(row_of({transparent, nullptr,
                         make_button({"export_figure", "Export figure…", "Write the picture as PNG"},
                                     [this] { export_animation({}); })}));
    form->setVerticalSpacing(4);
    return form;
}

QLayout* AnimationPanel::make_movie_group() {
    auto* form = new QFormLayout;
    form->addRow(heading("Movie"));
    form->addRow("Frame rate",
                 count_field("frames_per_second", "The frames per second of all movies",
                             &AnimationSettings::frames_per_second, AnimationSettings::most_frames_per_second));
    form->addRow("Seconds per turn", count_field("turn_seconds", "The length of a turntable movie",
                                                 &AnimationSettings::turn_seconds, longest_seconds));
    QPushButton* turn = make_button({"export_turntable", "Turntable…", "Export a movie of one whole turn"}, [this] {
        const AnimationSettings& settings = session_.view.animation_settings();
        export_animation({.turntable_frames = settings.turn_seconds * settings.frames_per_second});
    });
    QPushButton* series =
        make_button({"export_times", "Time series…", "Export a movie with a frame for each time point"},
                    [this] { export_animation({.times = session_.project.times()}); });
    follow(series, {session_.project.changed}, [this, series] { series->setEnabled(session_.project.times() > 1); });
    return above(form, row_of({turn, series}));
}

QLayout* AnimationPanel::make_keyframe_group() {
    list_->setObjectName("keyframes");
    list_->setFlow(QListView::LeftToRight);
    list_->setFixedHeight(40);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list_->setEditTriggers(QAbstractItemView::DoubleClicked);
    list_->setToolTip("Click a keyframe to go there, and double-click to change its time");
    connect(list_, &QListWidget::itemClicked, this, [this](QListWidgetItem* item) {
        go_to(session_.project.current().keyframes.at(list_->row(item)).seconds);
    });
    connect(list_, &QListWidget::itemChanged, this, [this](QListWidgetItem* item) {
        const double seconds = number_in(item->text().remove(' ').toStdString(), "s").value_or(-1);
        session_.keyframes.change([&](Keyframes& keyframes) {
            if (seconds >= 0 && seconds <= longest_seconds &&
                std::ranges::count(keyframes, seconds, &Keyframe::seconds) == 0)
                keyframes.at(list_->row(item)).seconds = seconds;
        });
        refresh();
    });
    time_ = new ValueSlider(
        "time", {.on_slide = [this](double seconds) { go_to(seconds); },
                 .on_typed = [this](const std::string& text) { go_to(number_in(text, "s").value_or(seconds_)); },
                 .on_release = [this] { session_.project.end_gesture(); }});
    time_->setToolTip("Play through the keyframes");

    QPushButton* add = make_button(
        {"add_keyframe", "Add", "Keep the camera, transfer function, clipping and step values, at the end"}, [this] {
            const Keyframes& keyframes = session_.project.current().keyframes;
            seconds_ = keyframes.empty() ? 0 : keyframes.back().seconds + seconds_between_keyframes;
            session_.keyframes.add(seconds_);
        });
    QPushButton* set = make_button({"set_keyframe", "Set here", "Add or replace the keyframe at the present time"},
                                   [this] { session_.keyframes.add(seconds_); });
    QPushButton* remove = make_button({"remove_keyframe", "Remove", "Remove the keyframe at the present time"}, [this] {
        session_.keyframes.change([&](Keyframes& keyframes) {
            std::erase_if(keyframes, [&](const Keyframe& own) { return own.seconds == seconds_; });
        });
    });
    QPushButton* save = make_button({"export_keyframes", "Export movie…", "A movie through the keyframes"},
                                    [this] { export_animation({.keyframes = session_.project.current().keyframes}); });
    follow(save, {session_.project.changed, session_.view.changed}, [this, remove, save] {
        remove->setEnabled(std::ranges::count(session_.project.current().keyframes, seconds_, &Keyframe::seconds) > 0);
        save->setEnabled(session_.project.current().keyframes.size() > 1);
    });
    auto* form = new QFormLayout;
    form->addRow(heading("Keyframes"));
    form->addRow(list_);
    form->addRow(time_);
    return above(form, row_of({add, set, remove, nullptr, save}));
}

void AnimationPanel::export_animation(Animation animation) {
    const AnimationSettings& settings = session_.view.animation_settings();
    animation.figure = {.width = settings.width,
                        .height = settings.height,
                        .is_transparent = settings.is_transparent,
                        .layout = settings.layout,
                        .dots_per_inch = settings.dots_per_inch};
    animation.frames_per_second = settings.frames_per_second;
    const Arrangement large = session_.view.arrangement();
    if (large != Arrangement::volume && large != Arrangement::equal && animation.turntable_frames == 0 &&
        !settings.layout)
        animation.figure.slice = Plane(static_cast<int>(large) - 1);
    const auto save = [this, animation](const Path& path) mutable {
        animation.figure.is_transparent &= !is_mp4_name(path);
        session_.exporter.export_animation(path, animation);
    };
    if (!animation.is_movie())
        return ask_where_to_save(this, "Export a figure", beside(session_.scan.path(), ".png"), save);
    const char* ending = animation.turntable_frames > 0 ? "_turn.mp4" : "_flight.mp4";
    ask_where_to_save(
        this, "Export a movie", beside(session_.scan.path(), animation.times > 0 ? "_times.mp4" : ending), save,
        settings.is_transparent ? "Transparent numbered pictures (*.png);;MP4, with the background (*.mp4)"
                                : "MP4 (*.mp4);;Numbered pictures (*.png)",
        [](const Path& path) { return is_mp4_name(path) ? std::vector<Path>() : std::vector{frame_path(path, 0)}; });
}

void AnimationPanel::go_to(double seconds) {
    seconds_ = std::clamp<double>(seconds, 0, longest_seconds);
    session_.keyframes.go_to_time(seconds_);
}

void AnimationPanel::refresh() {
    setEnabled(session_.scan.is_open());
    const Keyframes& keyframes = session_.project.current().keyframes;
    const QSignalBlocker quiet(list_);
    while (list_->count() > std::ssize(keyframes)) delete list_->takeItem(list_->count() - 1);
    while (list_->count() < std::ssize(keyframes)) list_->addItem("");
    for (int index = 0; index < list_->count(); ++index) {
        QListWidgetItem& item = *list_->item(index);
        item.setFlags(item.flags() | Qt::ItemIsEditable);
        item.setText(QString(" %1 s  ").arg(keyframes[index].seconds));
        item.setSelected(keyframes[index].seconds == seconds_);
    }
    time_->setEnabled(keyframes.size() > 1);
    time_->display(seconds_, fmt::format("{:.4g} s", seconds_),
                   {0, keyframes.size() > 1 ? keyframes.back().seconds : 1}, 400);
}

}  // namespace voxwright
