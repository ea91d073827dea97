#include <gmock/gmock.h>

#include <QApplication>

#include "app/window/theme.hpp"

int main(int argc, char** argv) {
    testing::InitGoogleMock(&argc, argv);
    voxwright::prepare_platform();
    const QApplication application(argc, argv);
    voxwright::apply_theme();
    return RUN_ALL_TESTS();
}
