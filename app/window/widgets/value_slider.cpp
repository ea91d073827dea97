#include "app/window/widgets/value_slider.hpp"

#include <algorithm>

#include <QHBoxLayout>
#include <QKeyEvent>
#include <QRegularExpression>

namespace voxwright {

ValueField::ValueField(std::function<void(const std::string&)> on_typed, Content content) {
    setFixedWidth(76);
    setAlignment(Qt::AlignRight);
    connect(this, &QLineEdit::editingFinished, this, [this, content, on_typed = std::move(on_typed)] {
        if (!isModified()) return;
        setModified(false);
        if (content == Content::name) return on_typed(text().trimmed().toStdString());
        // People type a decimal comma, and a blank before the unit. A comma before three digits may mean thousands.
        on_typed(text().remove(' ').replace(QRegularExpression(R"(,(?!\d{3}(\D|$)))"), ".").toStdString());
    });
}

void ValueField::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if (key == Qt::Key_Escape) setText(displayed_);
    QLineEdit::keyPressEvent(event);
    if (key != Qt::Key_Escape && key != Qt::Key_Return && key != Qt::Key_Enter) return;
    if (auto* viewport = window()->findChild<QWidget*>("viewport")) viewport->setFocus();
}

void ValueField::display(const std::string& text) {
    displayed_ = QString::fromStdString(text);
    if (!isModified() && this->text() != displayed_) {
        setText(displayed_);
        // Of a long text, the start matters most.
        if (!hasFocus()) setCursorPosition(0);
    }
}

ValueSlider::ValueSlider(const QString& name, const Handlers& handlers)
    : slider_(new QSlider(Qt::Horizontal)), field_(new ValueField(handlers.on_typed)) {
    slider_->setObjectName(name + "_slider");
    field_->setObjectName(name + "_field");
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 0, 0);
    row->addWidget(slider_, 1);
    row->addWidget(field_);
    connect(slider_, &QSlider::valueChanged, this, [this, on_slide = handlers.on_slide](int notch) {
        on_slide(rounded_within(range_.at(static_cast<double>(notch) / slider_->maximum()), range_));
    });
    if (handlers.on_release) connect(slider_, &QSlider::sliderReleased, this, handlers.on_release);
}

void ValueSlider::display(double value, const std::string& text, const ValueRange& range, int notches) {
    field_->display(text);
    if (slider_->isSliderDown()) return;
    const QSignalBlocker quiet(slider_);
    range_ = range;
    slider_->setRange(0, notches);
    slider_->setPageStep(std::max(notches / 10, 1));
    slider_->setValue(qRound(std::clamp(range.fraction_of(value), 0.0, 1.0) * notches));
}

}  // namespace voxwright
