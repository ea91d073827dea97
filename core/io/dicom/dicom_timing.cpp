#include "core/io/dicom/dicom_timing.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace voxwright {

namespace {

/// For the first position that all time points have, the frame of each. Empty if there is none.
std::vector<const DicomFrame*> frames_over_time(const std::vector<FrameGroup>& times) {
    std::map<std::size_t, std::vector<const DicomFrame*>> at_level;
    for (const FrameGroup& time : times) {
        for (const LevelledFrame& member : time.members) at_level[member.level].push_back(member.frame);
    }
    const auto whole =
        std::ranges::find_if(at_level, [&](const auto& entry) { return entry.second.size() == times.size(); });
    return whole != at_level.end() ? whole->second : std::vector<const DicomFrame*>();
}

/// The mean step of a clock, if it advances and no step is a tenth off that.
std::optional<double> even_step(const std::vector<const DicomFrame*>& frames, FrameDimension clock) {
    const double first = frames.front()->coordinates[clock];
    const double mean = (frames.back()->coordinates[clock] - first) / static_cast<double>(frames.size() - 1);
    if (first == FrameCoordinates::missing || !std::isnormal(mean) || mean < 0) return std::nullopt;
    const auto is_off = [&](const DicomFrame* one, const DicomFrame* next) {
        return std::abs(next->coordinates[clock] - one->coordinates[clock] - mean) > 0.1 * mean;
    };
    return std::ranges::adjacent_find(frames, is_off) == frames.end() ? std::optional(mean) : std::nullopt;
}

}  // namespace

std::optional<double> seconds_between(const std::vector<FrameGroup>& times) {
    const std::vector<const DicomFrame*> frames = frames_over_time(times);
    if (frames.size() < 2) return std::nullopt;
    for (const FrameDimension clock : {FrameDimension::trigger_time, FrameDimension::reference_time}) {
        if (const std::optional<double> milliseconds = even_step(frames, clock)) return *milliseconds / 1000;
    }
    return even_step(frames, FrameDimension::acquisition_time);
}

}  // namespace voxwright
