// Seeded random use of the real window, mostly without waiting for the work to end.

#include <random>

#include <QAbstractButton>
#include <QApplication>
#include <QComboBox>
#include <QDialog>
#include <QLineEdit>
#include <QListWidget>
#include <QOpenGLDebugLogger>
#include <QSlider>
#include <QTabBar>
#include <QTest>
#include <malloc.h>

#include "app/engine/catalogue.hpp"
#include "app/window/widgets/time_bar.hpp"
#include "core/io/formats.hpp"
#include "tests/app/window/driver.hpp"
#include "tests/support/particles.hpp"
#include "tests/support/series.hpp"

namespace voxwright::test {
namespace {

class Stress : public WindowTest {
protected:
    void SetUp() override {
        write_volume(files_[0], phantom());
        const Volume grain = run_steps(device(), grains(), {"convert:type=float32"});
        write_4d_nrrd(files_[1], {grain, run_steps(device(), grain, {"gaussian"})}, "time");
        write_text(files_[2], "NRRD0004\ncut off");
        // A menu would otherwise wait for the user for good.
        QObject::connect(&dismisser_, &QTimer::timeout, [this] { dismiss(); });
        dismisser_.start(20);
        start(files_[0]);
        watch_opengl();
    }

    void watch_opengl() {
        viewport()->makeCurrent();
        auto* logger = new QOpenGLDebugLogger(viewport());
        ASSERT_TRUE(logger->initialize());
        QObject::connect(logger, &QOpenGLDebugLogger::messageLogged, [](const QOpenGLDebugMessage& message) {
            EXPECT_NE(message.type(), QOpenGLDebugMessage::ErrorType) << message.message().toStdString();
        });
        logger->startLogging(QOpenGLDebugLogger::SynchronousLogging);
        viewport()->doneCurrent();
    }

    void dismiss() {
        if (QWidget* popup = QApplication::activePopupWidget()) popup->close();
        auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
        if (dialog == nullptr) return;
        for (QAbstractButton* button : dialog->findChildren<QAbstractButton*>()) {
            if (button->text() == "Discard it" && below(3) > 0) return button->click();
        }
        dialog->reject();
    }

    int below(std::int64_t count) { return static_cast<int>(random_() % count); }
    /// A visible widget may be squeezed to no size.
    QPoint point_in(const QWidget& widget) {
        return {below(std::max(widget.width(), 1)), below(std::max(widget.height(), 1))};
    }

    template <typename Widget>
    void with_any(const std::function<void(Widget&)>& use) {
        QList<Widget*> all = window_->findChildren<Widget*>();
        all.removeIf([&](const Widget* widget) {
            return !widget->isVisible() || !widget->isEnabled() || widget->window() != window_.get();
        });
        if (!all.empty()) use(*all[below(all.size())]);
    }

    void drag_in(QWidget& widget) {
        const Qt::MouseButton button =
            std::array{Qt::LeftButton, Qt::LeftButton, Qt::LeftButton, Qt::RightButton, Qt::MiddleButton}.at(below(5));
        QPoint at = point_in(widget);
        QTest::mousePress(&widget, button, below(6) == 0 ? Qt::ControlModifier : Qt::NoModifier, at);
        for (int move = below(5); move > 0; --move) {
            QTest::mouseMove(&widget, at += QPoint(below(61) - 30, below(61) - 30));
            // Keys and results also arrive in the middle of a drag.
            if (below(12) == 0) press_any();
            if (&widget == viewport()) QTest::qWait(below(3));
        }
        QTest::mouseRelease(&widget, button, {}, at);
    }

    void press_any() {
        constexpr std::array keys{Qt::Key_1,      Qt::Key_2,
                                  Qt::Key_3,      Qt::Key_1,
                                  Qt::Key_2,      Qt::Key_B,
                                  Qt::Key_E,      Qt::Key_V,
                                  Qt::Key_M,      Qt::Key_D,
                                  Qt::Key_F,      Qt::Key_O,
                                  Qt::Key_C,      Qt::Key_R,
                                  Qt::Key_U,      Qt::Key_N,
                                  Qt::Key_T,      Qt::Key_F1,
                                  Qt::Key_F2,     Qt::Key_F5,
                                  Qt::Key_Escape, Qt::Key_BracketRight,
                                  Qt::Key_Period, Qt::Key_PageUp,
                                  Qt::Key_Delete};
        if (below(4) == 0)
            return QTest::keyClick(viewport(), below(3) > 0 ? Qt::Key_Z : Qt::Key_Y, Qt::ControlModifier);
        QTest::keyClick(viewport(), keys.at(below(keys.size())));
    }

    /// Few random drags would hit a segment, so these begin near the crosshair, and half of them are two clicks.
    void use_a_hand_tool() {
        if (!session_.scan.is_open()) return;
        constexpr std::array keys{Qt::Key_P, Qt::Key_G, Qt::Key_S, Qt::Key_I,
                                  Qt::Key_K, Qt::Key_J, Qt::Key_H, Qt::Key_Q};
        QTest::keyClick(viewport(), keys.at(below(keys.size())));
        const QPoint middle =
            below(4) == 0 ? middle_of_3d() : pixel_of(Plane(below(3)), session_.view.current().cursor_index());
        const auto near = [&] { return middle + QPoint(below(81) - 40, below(81) - 40); };
        if (below(2) == 0) {
            for (int i = 0; i < 2; ++i) QTest::mouseClick(viewport(), Qt::LeftButton, {}, near());
        } else {
            QTest::mousePress(viewport(), Qt::LeftButton, {}, near());
            for (int i = 0; i < 4; ++i) QTest::mouseMove(viewport(), near());
            QTest::mouseRelease(viewport(), Qt::LeftButton, {}, near());
        }
        if (below(2) == 0) {
            const QList<QAbstractButton*> buttons =
                window_->findChild<QWidget*>("edit_panel")->findChildren<QAbstractButton*>();
            buttons[below(buttons.size())]->click();
        }
        if (below(4) > 0) return;
        const QList<QAction*> actions = window_->findChild<QListWidget*>("classes")->actions();
        if (QAction* action = actions[below(actions.size())]; action->isVisible()) action->trigger();
    }

    void use_a_control() {
        switch (below(7)) {
            case 0:
            case 1: return with_any<QAbstractButton>([](QAbstractButton& button) { button.click(); });
            case 2:
                return with_any<QSlider>([&](QSlider& slider) { slider.setValue(below(slider.maximum() / 2 + 1)); });
            case 3:
                return with_any<QComboBox>(
                    [&](QComboBox& box) { QTest::keyClick(&box, below(2) == 0 ? Qt::Key_Up : Qt::Key_Down); });
            case 4:
                QTest::keyClick(viewport(), Qt::Key(Qt::Key_1 + below(5)), Qt::AltModifier);
                return with_any<QTabBar>(
                    [&](QTabBar& tabs) { QTest::mouseClick(&tabs, Qt::LeftButton, {}, point_in(tabs)); });
            case 5:
                return with_any<QAbstractItemView>([&](QAbstractItemView& view) {
                    QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, point_in(*view.viewport()));
                });
            default:
                with_any<QLineEdit>([&](QLineEdit& field) {
                    field.selectAll();
                    QTest::keyClicks(
                        &field,
                        std::array{"0", "1", "2", "-3", "1e30", "x", "2mm", "3..20", "nan", "input"}.at(below(10)));
                    QTest::keyClick(&field, Qt::Key_Return);
                });
        }
    }

    void act() {
        const int lot = below(1000);
        if (lot < 6 && may_restart_) {
            session_.exporter.export_result(folder_ / "result.nrrd");
            restart(files_[0]);
            watch_opengl();
        } else if (lot < 30) {
            drop(files_.at(below(files_.size())));
        } else if (lot < 40) {
            session_.scene.save(files_.back());
        } else if (lot < 48) {
            session_.layers.add_file(files_.at(below(files_.size())));
        } else if (lot < 60) {
            window_->resize(1000 + below(500), 560 + below(400));
        } else if (lot < 130) {
            session_.stack.add_step(*all_steps()[below(std::ssize(all_steps()))]);
        } else if (lot < 180) {
            with_any<QWidget>([&](QWidget& widget) {
                if (widget.objectName().endsWith("_editor") || widget.objectName() == "size_plot") drag_in(widget);
            });
        } else if (lot < 250) {
            use_a_hand_tool();
        } else if (lot < 430) {
            drag_in(*viewport());
        } else if (lot < 480) {
            QWheelEvent event(point_in(*viewport()), {}, {}, {0, 120 * (below(7) - 3)}, {},
                              below(3) == 0 ? Qt::ControlModifier : Qt::NoModifier, Qt::NoScrollPhase, false);
            QCoreApplication::sendEvent(viewport(), &event);
        } else {
            lot < 680 ? press_any() : use_a_control();
        }
    }

    void act(int count) {
        for (int i = 0; i < count && !HasFailure(); ++i) {
            act();
            QTest::qWait(below(10));
            dismiss();
            if (QApplication::activeWindow() != window_.get()) window_->activateWindow();
            if (below(25) > 0 && i + 1 < count) continue;
            // Playback never rests.
            dynamic_cast<TimeBar&>(*window_->findChild<QFrame*>("time_bar")).play(false);
            EXPECT_TRUE(QTest::qWaitFor([&] { return session_.scheduler.is_idle(); }, 120000)) << "it hangs";
        }
    }

    /// PoCL's compiler takes over 100 MB at the first kernel that is not in its cache, and keeps them. This makes sure
    /// that it has come before the heap is measured.
    void load_compiler() {
        settle();
        Device& device = *session_.backend.connection()->device;
        const std::int64_t vectors = 1;
        device.launch_each(Program{{"common/clear.cl"}}.define("NEVER_CACHED", std::random_device()()), "clear",
                           vectors, {device.allocate(16), vectors});
        device.finish();
    }

    /// In use on the heap and on the device, once the first scan is open again.
    std::pair<double, std::int64_t> memory_at_rest() {
        // A software renderer keeps its framebuffers on the heap.
        window_->resize(1500, 940);
        open_tab("Transfer function");
        session_.options.compare(false);
        // Each time frees what the volume before the last one needed.
        for (int i = 0; i < 3; ++i) {
            session_.loader.open(files_[0]);
            settle();
        }
        const auto heap = mallinfo2();
        return {static_cast<double>(heap.uordblks + heap.hblkhd),
                session_.backend.connection()->device->memory().in_use};
    }

    bool may_restart_ = true;
    std::array<std::string, 4> files_{folder_ / "a.nrrd", folder_ / "b.nrrd", folder_ / "bad.nrrd",
                                      folder_ / "a.vxscene"};
    std::mt19937 random_{static_cast<unsigned>(qEnvironmentVariableIntValue("VOXWRIGHT_SEED"))};
    QTimer dismisser_;
};

TEST_F(Stress, RandomActionsEndWithNoCrashHangOpenGlErrorOrGrowth) {
    const int count = qEnvironmentVariableIsSet("VOXWRIGHT_FULL") ? 5000 : 300;
    const auto at_start = memory_at_rest();
    act(count / 5);
    // From here on it is one window. This part also fills the drivers' caches.
    may_restart_ = false;
    act(2 * count / 5);
    load_compiler();
    const auto before = memory_at_rest();
    act(2 * count / 5);
    const auto after = memory_at_rest();
    EXPECT_EQ(after.second, at_start.second);
    std::cout << fmt::format("Heap: {:.0f}, {:.0f} and {:.0f} MB\n", at_start.first / 1e6, before.first / 1e6,
                             after.first / 1e6);
    if (count < 5000) return;
    EXPECT_LT(after.first, before.first + 30e6);
}

}  // namespace
}  // namespace voxwright::test
