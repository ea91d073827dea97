#include "app/window/widgets/theme.hpp"

#include <vector>

#include <QApplication>
#include <QPainter>
#include <QPalette>
#include <QProxyStyle>
#include <QStyleOption>
#include <QSurfaceFormat>

#include "core/embedded.hpp"

namespace voxwright {

namespace {

using Polylines = std::vector<QPolygonF>;

/// On a square of 20 units.
Polylines lines_of(Symbol symbol) {
    const auto line = [](std::initializer_list<QPointF> points) { return QPolygonF(QList<QPointF>(points)); };
    switch (symbol) {
        case Symbol::file: return {line({{11, 3}, {5, 3}, {5, 17}, {15, 17}, {15, 7}, {11, 3}, {11, 7}, {15, 7}})};
        case Symbol::folder: return {line({{3, 5}, {8, 5}, {10, 7}, {17, 7}, {17, 16}, {3, 16}, {3, 5}})};
        case Symbol::save:
            return {line({{4, 4}, {13.5, 4}, {16, 6.5}, {16, 16}, {4, 16}, {4, 4}}),
                    line({{7, 4}, {7, 7.5}, {12, 7.5}}), line({{7, 16}, {7, 11.5}, {13, 11.5}, {13, 16}})};
        case Symbol::cube:
            return {line({{10, 3}, {16, 6.5}, {16, 13.5}, {10, 17}, {4, 13.5}, {4, 6.5}, {10, 3}}),
                    line({{4, 6.5}, {10, 10}, {16, 6.5}}), line({{10, 10}, {10, 17}})};
        case Symbol::particles:
            return {line({{3, 7}, {6, 3.5}, {10, 5}, {9.5, 9.5}, {5, 10.5}, {3, 7}}),
                    line({{13, 7}, {16, 6}, {17.5, 9}, {14.5, 10.5}, {13, 7}}),
                    line({{7.5, 14}, {11.5, 12.5}, {14, 15.5}, {9.5, 17.5}, {7.5, 14}})};
        case Symbol::compare:
            return {line({{7.5, 5}, {3, 5}, {3, 15}, {7.5, 15}}), line({{12.5, 5}, {17, 5}, {17, 15}, {12.5, 15}}),
                    line({{10, 2.5}, {10, 17.5}})};
        case Symbol::out:
            return {line({{10, 3}, {10, 12}}), line({{6.5, 9}, {10, 12.5}, {13.5, 9}}),
                    line({{4, 13}, {4, 17}, {16, 17}, {16, 13}})};
        case Symbol::undo:
            return {line({{7.5, 4}, {4, 7.5}, {7.5, 11}}),
                    line({{4, 7.5}, {12, 7.5}, {15, 8.7}, {16, 11.7}, {15, 14.7}, {12, 16}, {8, 16}})};
        case Symbol::redo:
            return {line({{12.5, 4}, {16, 7.5}, {12.5, 11}}),
                    line({{16, 7.5}, {8, 7.5}, {5, 8.7}, {4, 11.7}, {5, 14.7}, {8, 16}, {12, 16}})};
        case Symbol::pointer:
            return {line({{10, 3}, {10, 8}}), line({{10, 12}, {10, 17}}), line({{3, 10}, {8, 10}}),
                    line({{12, 10}, {17, 10}})};
        case Symbol::brush:
            return {line({{3.5, 16.5}, {4.5, 12.5}, {13.5, 3.5}, {16.5, 6.5}, {7.5, 15.5}, {3.5, 16.5}}),
                    line({{11.5, 5.5}, {14.5, 8.5}})};
        case Symbol::eraser:
            return {line({{16, 16}, {6.5, 16}, {3, 12.5}, {11.5, 4}, {17, 9.5}, {10.5, 16}}),
                    line({{7, 8.5}, {12.5, 14}})};
        case Symbol::ruler:
            return {line({{2.5, 13.5}, {13.5, 2.5}, {17.5, 6.5}, {6.5, 17.5}, {2.5, 13.5}}),
                    line({{5.5, 10.5}, {7.5, 12.5}}), line({{8, 8}, {9.5, 9.5}}), line({{10.5, 5.5}, {12.5, 7.5}})};
        case Symbol::plus: return {line({{10, 4}, {10, 16}}), line({{4, 10}, {16, 10}})};
        case Symbol::up: return {line({{5, 12.5}, {10, 7.5}, {15, 12.5}})};
        case Symbol::down: return {line({{5, 7.5}, {10, 12.5}, {15, 7.5}})};
        case Symbol::remove: return {line({{5.5, 5.5}, {14.5, 14.5}}), line({{14.5, 5.5}, {5.5, 14.5}})};
        case Symbol::warning:
            return {line({{10, 3}, {18, 17}, {2, 17}, {10, 3}}), line({{10, 8}, {10, 11.5}}),
                    line({{10, 14.2}, {10, 14.3}})};
        case Symbol::home: break;
    }
    return {line({{3, 10}, {10, 3.5}, {17, 10}}), line({{5, 8.5}, {5, 16.5}, {15, 16.5}, {15, 8.5}})};
}

/// Fusion, with our own symbols in its dialogs.
class Style : public QProxyStyle {
public:
    Style() : QProxyStyle("Fusion") {}

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* result) const override {
        return hint == SH_DialogButtonBox_ButtonsHaveIcons ? 0 : QProxyStyle::styleHint(hint, option, widget, result);
    }

    /// Fusion's box can hardly be seen on a dark ground.
    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override {
        if (element != PE_IndicatorCheckBox && element != PE_IndicatorItemViewItemCheck)
            return QProxyStyle::drawPrimitive(element, option, painter, widget);
        const bool is_on = option->state.testFlag(State_On);
        const QColor colour = is_on ? theme::accent.darker(120) : theme::dim_text.darker(130);
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setOpacity(option->state.testFlag(State_Enabled) ? 1 : 0.4);
        painter->translate(QRectF(option->rect).center());
        painter->setPen(option->state.testFlag(State_HasFocus) ? theme::text : colour);
        painter->setBrush(is_on ? colour : theme::well);
        painter->drawRoundedRect(QRectF(-6.5, -6.5, 13, 13), 2, 2);
        painter->setPen(QPen(Qt::white, 1.8, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        if (is_on) painter->drawPolyline(QPolygonF({{-3.5, 0.3}, {-1, 3}, {3.5, -3}}));
        painter->restore();
    }

    QIcon standardIcon(StandardPixmap which, const QStyleOption* option, const QWidget* widget) const override {
        switch (which) {
            case SP_MessageBoxWarning:
            case SP_MessageBoxQuestion: return icon(Symbol::warning);
            case SP_ArrowBack: return icon(Symbol::undo);
            case SP_ArrowForward: return icon(Symbol::redo);
            case SP_FileDialogToParent: return icon(Symbol::up);
            case SP_FileDialogNewFolder: return icon(Symbol::plus);
            case SP_ComputerIcon:
            case SP_DirHomeIcon: return icon(Symbol::home);
            case SP_DirIcon: return icon(Symbol::folder);
            case SP_FileIcon: return icon(Symbol::file);
            default: return QProxyStyle::standardIcon(which, option, widget);
        }
    }
};

QPixmap drawn(const std::function<void(QPainter&)>& draw) {
    QPixmap pixmap(80, 80);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.scale(4, 4);
    draw(painter);
    return pixmap;
}

}  // namespace

void prepare_platform() {
    // OpenCL can share an OpenGL context only on X11.
    if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM") && !qEnvironmentVariableIsEmpty("DISPLAY")) {
        qputenv("QT_QPA_PLATFORM", "xcb");
    }
    QSurfaceFormat format;
    format.setVersion(4, 5);
    format.setProfile(QSurfaceFormat::CoreProfile);
    QSurfaceFormat::setDefaultFormat(format);
}

void apply_theme() {
    QApplication::setApplicationName("Voxwright");
    // Dropping mouse moves while a frame is drawn would cut the corners of a stroke. X11 switches this on at start.
    QApplication::setAttribute(Qt::AA_CompressHighFrequencyEvents, false);
    QApplication::setStyle(new Style);
    QApplication::setDesktopFileName("voxwright");
    QApplication::setWindowIcon(icon(Symbol::cube));
    QPalette palette(QColor(0x2b, 0x2f, 0x37), theme::panel);
    palette.setColor(QPalette::Base, theme::well);
    palette.setColor(QPalette::Highlight, theme::accent.darker(150));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Link, theme::accent);
    palette.setColor(QPalette::PlaceholderText, theme::dim_text);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
        palette.setColor(role, theme::text);
        palette.setColor(QPalette::Disabled, role, theme::dim_text.darker(150));
    }
    QApplication::setPalette(palette);
    qApp->setStyleSheet(QString::fromStdString(std::string(embedded_files().at("resources/theme.qss"))));
}

QIcon icon(Symbol symbol) {
    const auto in_colour = [&](const QColor& colour) {
        return drawn([&](QPainter& painter) {
            painter.setPen(QPen(colour, 1.5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
            for (const QPolygonF& line : lines_of(symbol)) painter.drawPolyline(line);
        });
    };
    const QColor usual = symbol == Symbol::cube ? theme::accent : theme::text;
    QIcon made(in_colour(symbol == Symbol::warning ? QColor(0xf0, 0xc0, 0x60) : usual));
    made.addPixmap(in_colour(theme::dim_text.darker(170)), QIcon::Disabled);
    return made;
}

QIcon swatch(const Colour& colour, bool is_locked) {
    const QPixmap pixmap = drawn([&](QPainter& painter) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(to_qt(colour));
        if (!is_locked) return painter.drawEllipse(QRectF(2, 2, 16, 16));
        // A padlock.
        painter.drawRoundedRect(QRectF(3, 9, 14, 10), 2, 2);
        painter.setBrush(Qt::NoBrush);
        painter.setPen(QPen(to_qt(colour), 2));
        painter.drawRoundedRect(QRectF(6, 2, 8, 12), 4, 4);
    });
    QIcon made(pixmap);
    made.addPixmap(pixmap, QIcon::Selected);
    return made;
}

QColor to_qt(const Colour& colour) {
    return QColor::fromRgbF(colour[0], colour[1], colour[2]);
}

QLabel* heading(const QString& text) {
    QLabel* label = plain_label("heading");
    label->setWordWrap(false);
    label->setText(text.toUpper());
    label->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    return label;
}

QLabel* plain_label(const char* role) {
    auto* label = new QLabel;
    label->setProperty("role", role);
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    return label;
}

}  // namespace voxwright
