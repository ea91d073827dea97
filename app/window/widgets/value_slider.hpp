#pragma once

#include <functional>

#include <QLineEdit>
#include <QSlider>

#include "core/histogram.hpp"

namespace voxwright {

/// A text field that reports only what the user has typed, and is not overwritten during typing.
class ValueField : public QLineEdit {
public:
    enum class Content { numbers, name };

    explicit ValueField(std::function<void(const std::string&)> on_typed, Content content = Content::numbers);

    void display(const std::string& text);

protected:
    /// Enter and Escape end the typing, so that the window's single keys work again.
    void keyPressEvent(QKeyEvent* event) override;

private:
    QString displayed_;
};

/// A slider over real values, with a field beside it for exact ones.
class ValueSlider : public QWidget {
public:
    struct Handlers {
        std::function<void(double)> on_slide;
        std::function<void(const std::string&)> on_typed;
        /// A drag has ended. May be empty.
        std::function<void()> on_release;
    };

    /// The slider is named `name` + "_slider", and the field `name` + "_field".
    ValueSlider(const QString& name, const Handlers& handlers);

    /// It calls no handler. While the user drags, the slider's scale stays as it is.
    void display(double value, const std::string& text, const ValueRange& range, int notches);

private:
    QSlider* slider_;
    ValueField* field_;
    ValueRange range_;
};

}  // namespace voxwright
