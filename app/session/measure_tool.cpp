#include "app/session/measure_tool.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "app/engine/layer_volumes.hpp"
#include "app/session/session.hpp"

namespace voxwright {

namespace {

using Shape = Measurement::Shape;

/// False for what a click, or a drag along a line, leaves of a shape that needs more.
bool has_extent(const Measurement& measurement, double least) {
    if (!measurement.is_complete()) return false;
    const std::vector<Vector3>& points = measurement.points;
    if (measurement.is_region()) return measurement.area().value_or(0) > least * least;
    for (std::size_t i = 1; i < points.size(); ++i) {
        if (glm::distance(points[i], points[i - 1]) <= least) return false;
    }
    return true;
}

}  // namespace

MeasureTool::MeasureTool(Session& session) : session_(session) {
    session.preview.outcome_changed.connect([this] {
        if (session_.preview.outcome().layers.is_empty()) return;
        const Grid before = std::exchange(grid_, session_.preview.grid());
        if (before != grid_) session_.project.carry_measurements(before, grid_);
    });
}

void MeasureTool::begin(Shape shape, const Vector3& position, const Sheet& sheet) {
    sheet_ = sheet;
    start_ = position;
    grip_.reset();
    draft_ = {shape, shape == Shape::landmark ? name_for_landmark() : "", {position}};
    if (shape != Shape::landmark && shape != Shape::freehand)
        draft_->points.resize(shape == Shape::ellipse ? 3 : 2, position);
    changed();
}

std::string MeasureTool::name_for_landmark() const {
    for (int number = 1;; ++number) {
        std::string name = fmt::format("P{}", number);
        if (std::ranges::count(session_.project.current().measurements, name, &Measurement::name) == 0) return name;
    }
}

void MeasureTool::grab(const MeasurementGrip& grip, const Vector3& position) {
    grip_ = grip;
    last_ = position;
    session_.project.end_gesture();
    select(grip.index);
}

void MeasureTool::move_to(const Vector3& position) {
    if (grip_) {
        const auto move = [grip = *grip_, shift = position - std::exchange(last_, position)](Project& project) {
            if (grip.index < project.measurements.size()) project.measurements[grip.index].move(grip.handle, shift);
        };
        return session_.project.edit(move, "measurement");
    }
    if (!draft_) return;
    std::vector<Vector3>& points = draft_->points;
    if (draft_->shape == Shape::ellipse) {
        const Vector3 half = (position - start_) * 0.5;
        const Vector3 centre = start_ + half;
        points = {centre, centre + sheet_.rightward * dot(half, sheet_.rightward),
                  centre + sheet_.downward * dot(half, sheet_.downward)};
    } else if (draft_->shape != Shape::freehand) {
        points.back() = position;
    } else if (glm::distance(points.back(), position) > sheet_.least_length &&
               points.size() < Measurement::most_points) {
        points.push_back(position);
    }
    changed();
}

void MeasureTool::end() {
    grip_.reset();
    session_.project.end_gesture();
    if (!draft_) return;
    if (draft_->shape == Shape::angle && draft_->points.size() == 2 &&
        glm::distance(draft_->points.back(), start_) > sheet_.least_length) {
        draft_->points.push_back(draft_->points.back());
        return;
    }
    const Measurement drawn = *draft_;
    draft_.reset();
    if (!has_extent(drawn, sheet_.least_length)) return select(std::nullopt);
    session_.project.edit([&](Project& project) { project.measurements.push_back(drawn); });
    select(session_.project.current().measurements.size() - 1);
}

void MeasureTool::cancel() {
    if (std::exchange(draft_, std::nullopt)) changed();
}

std::optional<std::size_t> MeasureTool::selected() const {
    return selected_ < session_.project.current().measurements.size() ? selected_ : std::nullopt;
}

void MeasureTool::select(std::optional<std::size_t> index) {
    if (std::exchange(selected_, index) != index) over_time_.reset();
    changed();
}

void MeasureTool::go_to(std::size_t index) {
    const Measurement measurement = session_.project.current().measurements.at(index);
    const Grid grid = session_.preview.grid();
    select(index);
    session_.view.change([&](View& view) {
        const auto shows_it = [&](Plane plane) { return lies_in(measurement, view.frame(grid, plane, {0, 0, 1, 1})); };
        const Vector3 place = grid.index_of(measurement.centre());
        view.move_cursor(place, grid);
        // It was drawn on other planes.
        if (std::ranges::none_of(all_planes, shows_it) && measurement.is_region()) {
            view.set_planes(planes_along(measurement.normal(), view.oblique.value_or(plane_axes_of(grid))));
            view.move_cursor(place, grid);
        }
        view.centre_zoomed_slices(grid);
    });
}

void MeasureTool::rename(std::size_t index, const std::string& name) {
    session_.project.restyle([&](Project& project) { project.measurements.at(index).name = name; });
}

void MeasureTool::remove_selected() {
    const std::optional<std::size_t> index = selected();
    if (!index) return;
    select(std::nullopt);
    session_.project.restyle([at = static_cast<std::ptrdiff_t>(*index)](Project& project) {
        project.measurements.erase(project.measurements.begin() + at);
    });
}

MeasureTool::Subject MeasureTool::subject() const {
    const Project& project = session_.project.current();
    Subject subject;
    if (const auto index = selected()) subject.first = project.measurements[*index].points;
    for (const ProjectLayer& layer : project.layers) subject.second.emplace_back(layer.name, layer.motion);
    return subject;
}

void MeasureTool::plot_over_time() {
    if (!session_.scan.is_open()) return;
    const Grid grid = session_.preview.grid();
    Measurement place{Shape::landmark, "", {grid.position_of(session_.view.current().cursor_index())}};
    if (const auto index = selected()) {
        const Measurement& own = session_.project.current().measurements[*index];
        if (own.is_region() || own.shape == Shape::landmark) place = own;
    }
    const auto run = [this, place, grid, subject = subject(), open = session_.updater.request().open(),
                      times = session_.project.times(), seconds = session_.scan.choices().seconds_between_times,
                      &worker = session_.backend.worker()](const Progress& progress) -> Scheduler::Delivery {
        Curves curves = values_over_time(worker.evaluator, open, place, grid, times, progress);
        if (seconds) curves.axis = "time_s";
        for (double& time : curves.places) time *= seconds.value_or(1);
        return [this, curves, subject, scan = open.original] {
            if (scan != session_.scan.volume()) return;
            over_time_ = curves;
            plotted_ = subject;
            changed();
        };
    };
    session_.scheduler.add({"Reading all time points", run});
}

std::optional<Curves> MeasureTool::curves() const {
    const std::optional<std::size_t> index = selected();
    if (over_time_ && plotted_ == subject()) return over_time_;
    if (!index) return std::nullopt;
    const Measurement& line = session_.project.current().measurements[*index];
    if (line.shape != Shape::profile) return std::nullopt;
    return profile_of(line, readings_for(line, session_.preview.outcome().readings), session_.preview.grid());
}

void MeasureTool::reset() {
    grid_ = session_.preview.grid();
    draft_.reset();
    grip_.reset();
    selected_.reset();
    over_time_.reset();
}

}  // namespace voxwright
