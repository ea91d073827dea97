#pragma once

#include <QListWidget>

#include "app/session/session.hpp"
#include "app/window/tools.hpp"
#include "app/window/widgets/value_slider.hpp"

namespace voxwright {

/// Exports figures and movies, and holds the keyframes.
class AnimationPanel : public QWidget {
public:
    AnimationPanel(Session& session, Tools& tools);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    QLayout* make_figure_group();
    QLayout* make_movie_group();
    QLayout* make_keyframe_group();
    ValueField* count_field(const char* name, const QString& tip, int AnimationSettings::*count, int most);
    void export_animation(Animation animation);
    void go_to(double seconds);
    void refresh();

    Session& session_;
    Tools& tools_;
    double seconds_ = 0;
    QListWidget* list_;
    ValueSlider* time_ = nullptr;
};

}  // namespace voxwright
