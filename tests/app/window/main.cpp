#include <QApplication>
#include <QSurfaceFormat>
#include <gmock/gmock.h>

#include "app/window/widgets/theme.hpp"

int main(int argc, char** argv) {
    testing::InitGoogleMock(&argc, argv);
    voxwright::prepare_platform();
    QSurfaceFormat format = QSurfaceFormat::defaultFormat();
    format.setOption(QSurfaceFormat::DebugContext);
    QSurfaceFormat::setDefaultFormat(format);
    const QApplication application(argc, argv);
    voxwright::apply_theme();
    return RUN_ALL_TESTS();
}
