// Times what a user waits for in the real window, and prints it as JSON. It needs a display.
//
//   voxwright-latency slider SCAN WIDTHxHEIGHT STEP KEY FROM TO ZOOM   from a new value to the finished frame
//   voxwright-latency first SCAN STEP...    from adding each step to its result
//   voxwright-latency stroke SCAN STROKES   from the end of a stroke to slices, labels and frame
//   voxwright-latency edit SCAN LOW COUNT   the same for each hand tool on a threshold, after COUNT edits
//   voxwright-latency drag SCAN MODE        the frames while the camera turns
//   voxwright-latency play SERIES           a time series through a Gaussian, in frames a second

#include <algorithm>
#include <iostream>

#include <QApplication>
#include <QTest>
#include <fmt/format.h>

#include "app/engine/catalogue.hpp"
#include "app/window/viewport/viewport_widget.hpp"
#include "app/window/widgets/theme.hpp"
#include "core/statistics.hpp"
#include "core/stopwatch.hpp"

namespace voxwright {

namespace {

constexpr int repeats = 15;

class Bench {
public:
    Bench(const Path& scan, QSize volume_view)
        : viewport_(session_, tools_, {}, [this, scan] { session_.loader.open(scan); }) {
        // The slices take half the height in width, beside the 3D view.
        viewport_.resize(volume_view.width() + volume_view.height() / 2, volume_view.height());
        viewport_.show();
        wait([&] { return session_.scan.is_open() || session_.notices.current(); });
        settle();
    }

    Session& session() { return session_; }

    static void wait(const std::function<bool()>& is_done) {
        while (!is_done()) QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
    void settle() {
        while (!session_.scheduler.is_idle() || !viewport_.is_settled()) QTest::qWait(10);
        if (const auto& notice = session_.notices.current()) throw Error("{}", notice->text);
    }
    /// Draws all four views, without the swap that a display's refresh would hold up.
    void draw() { viewport_.draw_now(); }
    void hold_updates() { viewport_.setUpdatesEnabled(false); }
    [[nodiscard]] std::string fact(const std::string& name) const {
        const std::vector<Fact> facts = viewport_.facts();
        return std::ranges::find(facts, name, &Fact::name)->value;
    }

private:
    Session session_;
    Tools tools_;
    ViewportWidget viewport_;
};

void time_slider(const QStringList& words) {
    const QStringList sides = words.at(1).split('x');
    Bench bench(words.at(0).toStdString(), {sides.at(0).toInt(), sides.at(1).toInt()});
    Session& session = bench.session();
    session.view.change([&](View& view) {
        view.rendering.mode = Mode::raycast;
        view.camera.zoom(words.at(6).toDouble(), session.preview.grid());
    });
    const Step& step = find_step(all_steps(), words.at(2).toStdString());
    session.stack.add_step(step);
    bench.settle();
    bench.hold_updates();
    std::vector<double> times;
    std::vector<double> computing;
    for (int repeat = 0; repeat < 2 * repeats; ++repeat) {
        const Layers before = session.preview.outcome().layers;
        const std::string key = words.at(3).toStdString();
        const Stopwatch stopwatch;
        session.stack.set_value(session.project.current().selected()->id, key,
                                step.parameter(key).parse(words.at(4 + repeat % 2).toStdString()));
        Bench::wait([&] { return session.preview.outcome().layers != before; });
        computing.push_back(stopwatch.milliseconds());
        bench.draw();
        times.push_back(stopwatch.milliseconds());
    }
    std::cout << fmt::format(
                     R"({{"ms": {:.2f}, "computing_ms": {:.2f}, "texture": "{}", "frame": "{}", "route": "{}"}})",
                     median(times), median(computing), bench.fact("Texture"), bench.fact("Frame"), bench.fact("Route"))
              << '\n';
}

void time_first_uses(const QStringList& words) {
    Bench bench(words.at(0).toStdString(), {700, 650});
    Session& session = bench.session();
    std::string times;
    for (const QString& name : words.mid(1)) {
        const Layers before = session.preview.outcome().layers;
        const Stopwatch stopwatch;
        session.stack.add_step(find_step(all_steps(), name.toStdString()));
        Bench::wait([&] { return session.preview.outcome().layers != before; });
        times +=
            fmt::format(R"({}"{}": {:.1f})", times.empty() ? "" : ", ", name.toStdString(), stopwatch.milliseconds());
        bench.settle();
    }
    std::cout << '{' << times << "}\n";
}

/// From an act to its slices, its labels and the finished frame.
std::string time_acts(Bench& bench, const std::function<void(int repeat)>& act) {
    Session& session = bench.session();
    std::array<std::vector<double>, 3> times;
    for (int repeat = 0; repeat < repeats / 2; ++repeat) {
        const Layers before = session.preview.outcome().layers;
        const auto is_new = [&] { return session.preview.outcome().layers != before; };
        const Stopwatch stopwatch;
        act(repeat);
        Bench::wait([&] { return is_new() || !session.view.display().slices[0].layers.is_empty(); });
        times[0].push_back(stopwatch.milliseconds());
        Bench::wait(is_new);
        times[1].push_back(stopwatch.milliseconds());
        bench.draw();
        times[2].push_back(stopwatch.milliseconds());
    }
    return fmt::format(R"({{"slices_ms": {:.1f}, "volume_ms": {:.1f}, "frame_ms": {:.1f}}})", median(times[0]),
                       median(times[1]), median(times[2]));
}

void paint_line(Session& session, double radius, std::uint32_t label, const Vector3& from) {
    session.paint.begin_stroke(Vector3{0, 0, 1}, radius, label);
    for (const double way : {0.0, 17.0})
        session.paint.extend_stroke([&](Brush& brush) { brush.move_to(from + Vector3(way, 0, 0)); });
    session.paint.end_stroke();
}

void time_stroke(const QStringList& words) {
    Bench bench(words.at(0).toStdString(), {700, 650});
    Session& session = bench.session();
    session.importer.import_strokes(words.at(1).toStdString());
    bench.settle();
    bench.hold_updates();
    std::cout << time_acts(bench, [&](int repeat) { paint_line(session, 2, 1, {3, 3, 1.0 * repeat}); }) << '\n';
}

void time_edits(const QStringList& words) {
    Bench bench(words.at(0).toStdString(), {700, 650});
    Session& session = bench.session();
    session.stack.add_step(find_step(all_steps(), "threshold"));
    session.stack.set_value(session.project.current().selected()->id, "low", words.at(1).toDouble());
    bench.settle();
    session.edits.set_editing(true);
    bench.settle();
    const Grid grid = session.preview.grid();
    const double voxel = glm::compMin(grid.spacing);
    const auto place = [&](int i) {
        return glm::floor(centre_of(grid.size) * (0.2 + 0.6 * glm::fract(Vector3(0.7549, 0.5698, 0.382) * (i + 0.5))));
    };
    for (int i = 0; i < words.at(2).toInt(); ++i) paint_line(session, 5 * voxel, 2, place(i + 100));
    paint_line(session, 5 * voxel, 2, place(99));
    bench.settle();
    bench.hold_updates();

    const auto triangle = [](const Point& at) {
        return std::vector<glm::dvec2>{{at.x, at.y}, {at.x + 60, at.y + 9}, {at.x + 20, at.y + 70}};
    };
    const Rectangle area{0, 0, 700, 650};
    const std::vector<std::pair<const char*, std::function<void(int)>>> acts{
        {"brush", [&](int i) { paint_line(session, 8 * voxel, 2, place(i)); }},
        {"undo", [&](int) { session.project.undo(); }},
        {"polygon",
         [&](int i) {
             const SliceFrame frame = session.view.current().frame(grid, Plane::axial, area);
             session.edits.apply(
                 {.shape = shape::Polygon{frame.projection(), triangle(frame.pixel_of(place(i))), true}, .label = 3});
         }},
        {"scissors",
         [&](int i) {
             session.edits.apply(
                 {shape::Polygon{session.view.current().camera.projection(area), triangle({200.0 + 30 * i, 300})},
                  Edit::Action::erase});
         }},
        {"fill_2d",
         [&](int i) {
             session.edits.apply(
                 {.shape = shape::SimilarValues{grid.position_of(place(i)), 30, grid.axes[2]}, .label = 3});
         }},
        {"fill_3d",
         [&](int i) {
             session.edits.apply({.shape = shape::SimilarValues{grid.position_of(place(i)), 10}, .label = 3});
         }},
        {"island",
         [&](int) { session.edits.apply({.shape = shape::Island{grid.position_of(place(99))}, .label = 2}); }},
        {"grow", [&](int) { session.edits.apply({.shape = shape::Zone{.distance = 2 * voxel}, .label = 2}); }},
        {"smoothing_brush",
         [&](int i) {
             session.paint.begin_edit(std::nullopt, 12 * voxel, {.action = Edit::Action::smooth, .sigma = voxel});
             session.paint.extend_stroke([&](Brush& brush) { brush.move_to(place(i)); });
             session.paint.end_stroke();
         }},
        {"smooth", [&](int) { session.edits.apply({.action = Edit::Action::smooth, .sigma = voxel}); }}};
    std::vector<std::string> results;
    results.reserve(acts.size());
    for (const auto& [name, act] : acts) results.push_back(fmt::format(R"("{}": {})", name, time_acts(bench, act)));
    std::cout << fmt::format("{{{}}}\n", fmt::join(results, ",\n"));
}

void time_playback(const QStringList& words) {
    Bench bench(words.at(0).toStdString(), {1024, 1024});
    Session& session = bench.session();
    session.stack.add_step(find_step(all_steps(), "gaussian"));
    bench.settle();
    bench.hold_updates();
    // The first round reads the frames from the file.
    std::array<double, 3> rates{};
    for (double& rate : rates) {
        const Stopwatch stopwatch;
        for (std::int64_t time = 1; time <= session.project.times(); ++time) {
            session.project.show_time(time % session.project.times());
            Bench::wait([&] { return session.scheduler.is_idle(); });
            bench.draw();
        }
        rate = 1000.0 * static_cast<double>(session.project.times()) / stopwatch.milliseconds();
    }
    std::cout << fmt::format(R"({{"first_round": {:.0f}, "later_rounds": {:.0f}}})", rates[0],
                             std::min(rates[1], rates[2]))
              << '\n';
}

void time_drag(const QStringList& words) {
    Bench bench(words.at(0).toStdString(), {700, 650});
    bench.session().view.change([&](View& view) {
        view.rendering.mode = Mode(std::ranges::find(mode_names, words.at(1).toStdString()) - mode_names.begin());
    });
    bench.settle();
    std::vector<double> times;
    for (int repeat = 0; repeat < 2 * repeats; ++repeat) {
        const Stopwatch stopwatch;
        bench.session().view.change([](View& view) { view.camera.orbit(0.1, 0); });
        QCoreApplication::processEvents();
        times.push_back(stopwatch.milliseconds());
    }
    std::cout << fmt::format(R"({{"ms": {:.0f}, "slowest_ms": {:.0f}}})", median(times), std::ranges::max(times))
              << '\n';
}

}  // namespace

}  // namespace voxwright

int main(int argc, char** argv) {
    voxwright::prepare_platform();
    const QApplication application(argc, argv);
    const QStringList words = QApplication::arguments().mid(2);
    const QString job = QApplication::arguments().value(1);
    try {
        if (job == "slider" && words.size() == 7) {
            voxwright::time_slider(words);
        } else if (job == "first" && words.size() > 1) {
            voxwright::time_first_uses(words);
        } else if (job == "stroke" && words.size() == 2) {
            voxwright::time_stroke(words);
        } else if (job == "edit" && words.size() == 3) {
            voxwright::time_edits(words);
        } else if (job == "drag" && words.size() == 2) {
            voxwright::time_drag(words);
        } else if (job == "play" && words.size() == 1) {
            voxwright::time_playback(words);
        } else {
            throw voxwright::Error("The head of latency.cpp tells the arguments.");
        }
    } catch (const std::exception& failure) {
        std::cerr << failure.what() << '\n';
        return 1;
    }
}
