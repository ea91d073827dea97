#include "core/io/dicom/dicom_pairing.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

namespace voxwright {

namespace {

using FramesAtPosition = std::vector<const DicomFrame*>;
using FrameClock = std::function<double(const DicomFrame&)>;

/// For each of `few`, the place of the nearest of `many`. It is empty unless each has one to itself, and the next
/// nearest is more than twice as far.
std::vector<std::size_t> clearly_nearest(const std::vector<double>& few, const std::vector<double>& many) {
    std::map<double, std::size_t> places;
    for (const double value : many) places.emplace(value, places.size());
    if (places.size() < many.size() || places.contains(FrameCoordinates::missing)) return {};
    std::vector<std::size_t> nearest;
    std::vector<bool> is_taken(many.size());
    for (const double value : few) {
        auto upper = places.lower_bound(value);
        if (upper == places.end()) --upper;
        if (upper == places.begin()) ++upper;
        const auto lower = std::prev(upper);
        const double down = std::abs(value - lower->first);
        const double up = std::abs(value - upper->first);
        const std::size_t place = (down < up ? lower : upper)->second;
        if (!(2 * std::min(down, up) < std::max(down, up)) || is_taken[place]) return {};
        is_taken[place] = true;
        nearest.push_back(place);
    }
    return nearest;
}

std::vector<double> readings_of(const FramesAtPosition& frames, const FrameClock& clock) {
    std::vector<double> values;
    values.reserve(frames.size());
    for (const DicomFrame* frame : frames) values.push_back(clock(*frame));
    return values;
}

/// For each of `few`, its place in `many`, which has at least two frames; or nothing.
std::vector<std::size_t> places_among(const FramesAtPosition& few, const FramesAtPosition& many) {
    const FrameClock number = [](const DicomFrame& frame) { return frame.instance_number; };
    // Where both have the same span of instance numbers, the number that is skipped shows the hole.
    std::vector<double> own = readings_of(few, number);
    const std::vector<double> others = readings_of(many, number);
    const double shift = std::ranges::min(others) - std::ranges::min(own);
    for (double& value : own) value += shift;
    const bool has_same_span = std::ranges::max(own) == std::ranges::max(others);

    std::vector<FrameClock> clocks;
    for (auto i = static_cast<int>(FrameDimension::temporal_position); i < static_cast<int>(FrameDimension::end); ++i)
        clocks.emplace_back([i](const DicomFrame& frame) { return frame.coordinates[static_cast<FrameDimension>(i)]; });
    clocks.push_back(number);
    clocks.emplace_back([](const DicomFrame& frame) { return frame.index; });
    for (const FrameClock& clock : clocks) {
        std::vector<std::size_t> places = clearly_nearest(readings_of(few, clock), readings_of(many, clock));
        if (!places.empty()) return places;
    }
    return has_same_span ? clearly_nearest(own, others) : std::vector<std::size_t>();
}

}  // namespace

FramesAtPosition pair_frames(const FramesAtPosition& frames, const FramesAtPosition& others) {
    const bool are_fewer = frames.size() < others.size();
    const std::vector<std::size_t> places = are_fewer ? places_among(frames, others) : places_among(others, frames);
    FramesAtPosition paired(places.empty() ? 0 : others.size());
    for (std::size_t i = 0; i < places.size(); ++i)
        paired[are_fewer ? places[i] : i] = frames[are_fewer ? i : places[i]];
    return paired;
}

}  // namespace voxwright
