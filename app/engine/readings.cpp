#include "app/engine/readings.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "core/compute/gather.hpp"
#include "core/io/csv.hpp"
#include "core/pipeline/source.hpp"
#include "core/table.hpp"

namespace voxwright {

namespace {

/// All layers get the same samples, so that their curves share one axis.
constexpr int profile_samples = 501;

/// The stretches of a row that lie within an ellipse, as `crossings` gives them for a polygon. `points` are the centre
/// and the ends of two conjugate semi-axes.
std::vector<double> ellipse_crossings(const std::vector<Point>& points, double y) {
    const glm::dvec2 across(points[1].x - points[0].x, points[2].x - points[0].x);
    const glm::dvec2 down(points[1].y - points[0].y, points[2].y - points[0].y);
    const double height = dot(down, down);
    const double row = y - points[0].y;
    if (row * row >= height) return {};
    const double middle = points[0].x + row * dot(across, down) / height;
    const double half = std::abs(across.x * down.y - across.y * down.x) * std::sqrt(height - row * row) / height;
    return {middle - half, middle + half};
}

/// One voxel for each line of the grid that passes through the region: the one nearest to its plane.
std::vector<Index3> voxels_within(const Measurement& region, const Grid& grid) {
    const SlicePlane plane{grid.index_of(region.points.front()), region.normal() * grid.steps()};
    const int through = plane.steepest_axis();
    if (plane.normal[through] == 0) return {};
    const int across = through == 0 ? 1 : 0;
    const int down = 3 - through - across;
    std::vector<Point> points(region.points.size());
    std::ranges::transform(region.points, points.begin(), [&](const Vector3& position) {
        return Point{grid.index_of(position)[across], grid.index_of(position)[down]};
    });

    std::vector<Index3> voxels;
    const Vector3 size = centre_of(grid.size);
    for (Vector3 index{}; index[down] < size[down]; ++index[down]) {
        const std::vector<double> ends =
            (region.shape == Measurement::Shape::ellipse ? ellipse_crossings : crossings)(points, index[down]);
        for (std::size_t end = 1; end < ends.size(); end += 2) {
            for (index[across] = std::max(std::ceil(ends[end - 1]), 0.0);
                 index[across] < std::min(ends[end], size[across]); ++index[across]) {
                index[through] -= plane.distance_of(index) / plane.normal[through];
                if (const auto voxel = grid.voxel_nearest(index)) voxels.push_back(*voxel);
            }
        }
    }
    return voxels;
}

std::vector<double> samples_along(Device& device, const Measurement& line, const DeviceVolume& volume) {
    const Grid& grid = volume.header.grid;
    std::vector<Index3> corners;
    std::vector<double> weights;
    for (int sample = 0; sample < profile_samples; ++sample) {
        const Vector3 index = grid.index_of(glm::mix(line.points[0], line.points[1], sample / (profile_samples - 1.0)));
        const bool is_inside = grid.voxel_nearest(index).has_value();
        const Vector3 within = is_inside ? glm::clamp(index, Vector3{}, centre_of(grid.size) - 1.0) : Vector3{};
        for (int corner = 0; corner < 8; ++corner) {
            const Vector3 side = centre_of({corner & 1, corner >> 1 & 1, corner >> 2});
            const Vector3 voxel = glm::mix(glm::floor(within), glm::ceil(within), side);
            corners.push_back({std::llround(voxel.x), std::llround(voxel.y), std::llround(voxel.z)});
            weights.push_back(is_inside ? glm::compMul(glm::abs(1.0 - side - glm::fract(within))) : NAN);
        }
    }
    const std::vector<double> values = gather(device, volume.block, corners);
    std::vector<double> samples(profile_samples);
    for (std::size_t i = 0; i < values.size(); ++i) samples[i / 8] += weights[i] * values[i];
    return samples;
}

void summarise(std::vector<double> values, Reading& reading) {
    std::erase_if(values, [](double value) { return !std::isfinite(value); });
    reading.count = std::ssize(values);
    if (values.empty()) return;
    const auto count = static_cast<double>(values.size());
    reading.mean = std::reduce(values.begin(), values.end()) / count;
    double squares = 0;
    for (const double value : values) squares += (value - reading.mean) * (value - reading.mean);
    if (values.size() > 1) reading.sd = std::sqrt(squares / count);
    reading.least = std::ranges::min(values);
    reading.most = std::ranges::max(values);
}

}  // namespace

bool takes_readings(const Measurement& measurement) {
    return measurement.shape != Measurement::Shape::ruler && measurement.shape != Measurement::Shape::angle;
}

Reading read_values(Device& device, const Measurement& measurement, const Probe& probe) {
    Reading reading{probe.layer, probe.unit};
    const Grid& grid = probe.volume.header.grid;
    if (measurement.shape == Measurement::Shape::profile) {
        reading.profile = samples_along(device, measurement, probe.volume);
        summarise(reading.profile, reading);
        return reading;
    }
    std::vector<Index3> voxels;
    if (measurement.is_region()) voxels = voxels_within(measurement, grid);
    // A region that lies between the centres of coarse voxels has the value of the one around it.
    const auto nearest = grid.voxel_nearest(grid.index_of(measurement.centre()));
    if (voxels.empty() && nearest) voxels.push_back(*nearest);
    summarise(gather(device, probe.volume.block, voxels), reading);
    return reading;
}

std::span<const Reading> readings_for(const Measurement& measurement, const std::vector<Readings>& all) {
    const auto found = std::ranges::find_if(all, [&](const Readings& own) {
        return own.measurement.shape == measurement.shape && own.measurement.points == measurement.points;
    });
    return found != all.end() ? found->of_layers : std::span<const Reading>();
}

std::string reading_text(const Reading& reading) {
    if (reading.count == 0) return "outside";
    return fmt::format("{:.{}g}{}{}{}", reading.mean, reading.count > 1 ? 4 : 7,
                       reading.count > 1 ? fmt::format(" ± {:.4g}", reading.sd) : "", reading.unit.empty() ? "" : " ",
                       reading.unit);
}

std::string caption_of(const Measurement& measurement, std::span<const Reading> readings, const Grid& grid) {
    const std::string size = measurement.size_text(grid);
    std::string caption = measurement.name + (measurement.name.empty() || size.empty() ? "" : ": ") + size;
    for (const Reading& reading : readings) {
        if (measurement.is_region() && reading.count > 0)
            caption += fmt::format("\n{}{}", reading.layer == original_name ? "" : reading.layer + ": ",
                                   reading_text(reading));
    }
    return caption;
}

Curves profile_of(const Measurement& measurement, std::span<const Reading> readings, const Grid& grid) {
    const TableUnit unit = TableUnit::suited_to(grid);
    Curves curves{.axis = fmt::format("distance_{}", unit.name), .places = std::vector<double>(profile_samples)};
    for (int sample = 0; sample < profile_samples; ++sample)
        curves.places[sample] = unit.factor * measurement.length().value_or(0) * sample / (profile_samples - 1.0);
    curves.curves.reserve(readings.size());
    for (const Reading& reading : readings) curves.curves.push_back({reading.layer, reading.unit, reading.profile});
    return curves;
}

std::string measurements_csv(const std::vector<Measurement>& measurements, const std::vector<Readings>& readings,
                             const Grid& grid, std::int64_t time) {
    std::string text = fmt::format(
        "number,name,shape,x_{0},y_{0},z_{0},length_{0},angle_degrees,area_{0}2,time_point,layer,unit,count,mean,sd,"
        "min,max\n",
        grid.unit());
    for (std::size_t i = 0; i < measurements.size(); ++i) {
        const Measurement& own = measurements[i];
        std::string start = fmt::format("{},{},{}", i + 1, csv_text(own.name), own.shape_name());
        for (const double number : {own.centre().x, own.centre().y, own.centre().z, own.length().value_or(NAN),
                                    own.degrees().value_or(NAN), own.area().value_or(NAN)})
            start += ',' + csv_number(number);
        start += fmt::format(",{}", time);
        const std::span<const Reading> found = readings_for(own, readings);
        if (found.empty()) text += start + ",,,,,,,\n";
        for (const Reading& reading : found) {
            text += fmt::format("{},{},{},{},{},{},{},{}\n", start, csv_text(reading.layer), csv_text(reading.unit),
                                reading.count, csv_number(reading.mean), csv_number(reading.sd),
                                csv_number(reading.least), csv_number(reading.most));
        }
    }
    return text;
}

std::string curves_csv(const Curves& curves) {
    std::string text = curves.axis;
    for (const Curves::Curve& curve : curves.curves)
        text += ',' + csv_text(curve.unit.empty() ? curve.layer : fmt::format("{} ({})", curve.layer, curve.unit));
    for (std::size_t row = 0; row < curves.places.size(); ++row) {
        text += '\n' + csv_number(curves.places[row]);
        for (const Curves::Curve& curve : curves.curves) text += ',' + csv_number(curve.values.at(row));
    }
    return text + '\n';
}

}  // namespace voxwright
