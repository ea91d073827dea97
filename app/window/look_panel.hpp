#pragma once

#include "app/document/document.hpp"
#include "app/window/value_slider.hpp"

namespace voxwright {

/// How intensities are shown: presets, the transfer function, and the slices' window and level.
class LookPanel : public QWidget {
public:
    explicit LookPanel(Document& document);

private:
    QWidget* make_presets();
    void refresh();

    Document& document_;
    ValueField* width_;
    ValueField* level_;
};

}  // namespace voxwright
