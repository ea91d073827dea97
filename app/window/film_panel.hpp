#pragma once

#include <QListWidget>

#include "app/document/document.hpp"
#include "app/window/tools.hpp"
#include "app/window/value_slider.hpp"

namespace voxwright {

/// Exports figures and movies, and holds the keyframes.
class FilmPanel : public QWidget {
public:
    FilmPanel(Document& document, Tools& tools);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    QLayout* make_figure_group();
    QLayout* make_movie_group();
    QLayout* make_keyframe_group();
    ValueField* count_field(const char* name, const QString& tip, int FilmSettings::*count, int most);
    void export_film(int turntable_frames, const Keyframes& keyframes);
    void go_to(double seconds);
    void refresh();

    Document& document_;
    Tools& tools_;
    double seconds_ = 0;
    QListWidget* list_;
    ValueSlider* time_ = nullptr;
};

}  // namespace voxwright
