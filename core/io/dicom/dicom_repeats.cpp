#include "core/io/dicom/dicom_repeats.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <set>
#include <utility>

#include "core/io/dicom/dicom_positions.hpp"

namespace voxwright {

namespace {

using FramesByLevel = std::map<std::size_t, std::vector<LevelledFrame>>;
/// The frames that share each value of a dimension.
using PartsByValue = std::map<double, FramesByLevel>;

FramesByLevel frames_by_level(const FrameGroup& group) {
    FramesByLevel levels;
    for (const LevelledFrame& member : group.members) levels[member.level].push_back(member);
    return levels;
}

std::size_t count_repeats(const FramesByLevel& levels) {
    return std::ranges::count_if(levels, [](const auto& entry) { return entry.second.size() > 1; });
}

FrameGroup first_at_each(const FramesByLevel& levels) {
    FrameGroup volume;
    for (const auto& [level, members] : levels) volume.members.push_back(members.front());
    return volume;
}

/// Empty unless the dimension tells apart the frames at every position.
PartsByValue parts_by_value(const FrameGroup& group, FrameDimension dimension) {
    PartsByValue parts;
    for (const LevelledFrame& member : group.members) {
        std::vector<LevelledFrame>& here = parts[member.frame->coordinates[dimension]][member.level];
        if (!here.empty()) return {};
        here.push_back(member);
    }
    return parts;
}

/// Follows the frames in the order of their numbers, and begins another part wherever the position stalls or turns
/// back. Empty if any part is as short as those that time points give when they take turns.
PartsByValue parts_by_sweep(FrameGroup group) {
    std::ranges::stable_sort(group.members, {},
                             [](const LevelledFrame& member) { return number_of_frame(*member.frame); });
    PartsByValue parts;
    double sweep = 0;
    double step = 0;
    for (std::size_t i = 0; i < group.members.size(); ++i) {
        const LevelledFrame& member = group.members[i];
        if (i > 0) {
            const double next = member.height - group.members[i - 1].height;
            const bool restarts = next == 0 || next * step < 0;
            sweep += restarts ? 1 : 0;
            step = restarts ? 0 : next;
        }
        parts[sweep][member.level].push_back(member);
    }
    return std::ranges::any_of(parts, [](const auto& part) { return part.second.size() < 3; }) ? PartsByValue() : parts;
}

/// Whether the parts are the stations of one volume, which share a few positions at their ends.
bool are_stations(const PartsByValue& parts) {
    std::vector<SliceSpan> spans;
    spans.reserve(parts.size());
    for (const auto& [value, levels] : parts)
        spans.emplace_back(levels.begin()->second.front().height, levels.rbegin()->second.front().height,
                           levels.size());
    return !spans.empty() && lie_end_to_end(std::move(spans));
}

/// The parts as volumes, without those that only repeat up to half of the largest. Empty if the value changes from
/// slice to slice, and so names no volume.
std::vector<FrameGroup> named_volumes(const PartsByValue& parts, const FramesByLevel& all) {
    if (parts.empty()) return {};
    const FramesByLevel& largest =
        std::ranges::max_element(parts, {}, [](const auto& part) { return part.second.size(); })->second;
    const auto has_every_part = [&](const auto& entry) { return entry.second.size() == parts.size(); };
    if (largest.size() < all.size() && std::ranges::none_of(all, has_every_part)) return {};
    const auto is_in_largest = [&](const auto& entry) { return largest.contains(entry.first); };
    std::vector<FrameGroup> volumes;
    for (const auto& [value, levels] : parts) {
        if (2 * levels.size() > largest.size() || !std::ranges::all_of(levels, is_in_largest))
            volumes.push_back(first_at_each(levels));
    }
    return volumes;
}

using FrameReading = std::function<double(const DicomFrame&)>;

/// The least difference between the readings of two frames at one position, or 0 if a reading is missing.
double least_separation(const FramesByLevel& levels, const FrameReading& reading) {
    double least = HUGE_VAL;
    for (const auto& [level, members] : levels) {
        std::multiset<double> values;
        for (const LevelledFrame& member : members) values.insert(reading(*member.frame));
        if (values.contains(FrameCoordinates::missing)) return 0;
        for (auto next = std::next(values.begin()); next != values.end(); ++next)
            least = std::min(least, *next - *std::prev(next));
    }
    return least;
}

/// Walks outwards from a position with one frame, and takes at each the frame whose time or number is nearest to the
/// last. It is empty unless every step is small beside the differences at one position.
FrameGroup tracked_volume(FramesByLevel levels, const FrameReading& reading) {
    const double reach = least_separation(levels, reading) / 2;
    if (reach <= 0) return {};
    const auto walk = [&](auto at, auto end) {
        for (double last = reading(*at->second.front().frame); ++at != end;) {
            std::erase_if(at->second,
                          [&](const LevelledFrame& member) { return std::abs(reading(*member.frame) - last) > reach; });
            if (at->second.size() != 1) return false;
            last = reading(*at->second.front().frame);
        }
        return true;
    };
    const auto start = std::ranges::find_if(levels, [](const auto& entry) { return entry.second.size() == 1; });
    const bool is_tracked =
        walk(start, levels.end()) && walk(std::make_reverse_iterator(std::next(start)), levels.rend());
    return is_tracked ? first_at_each(levels) : FrameGroup();
}

std::vector<FrameReading> times_and_numbers() {
    std::vector<FrameReading> readings;
    for (auto i = static_cast<int>(FrameDimension::temporal_position); i < static_cast<int>(FrameDimension::end); ++i)
        readings.emplace_back(
            [i](const DicomFrame& frame) { return frame.coordinates[static_cast<FrameDimension>(i)]; });
    readings.emplace_back([](const DicomFrame& frame) { return frame.instance_number; });
    readings.emplace_back([](const DicomFrame& frame) { return frame.index; });
    return readings;
}

}  // namespace

bool has_sparse_repeats(const FrameGroup& group) {
    const FramesByLevel levels = frames_by_level(group);
    const std::size_t repeats = count_repeats(levels);
    return repeats > 0 && 2 * repeats <= levels.size();
}

std::vector<FrameGroup> volumes_among_repeats(const FrameGroup& group) {
    const FramesByLevel levels = frames_by_level(group);
    std::vector<PartsByValue> by_dimension(static_cast<std::size_t>(FrameDimension::end));
    for (std::size_t i = 0; i < by_dimension.size(); ++i)
        by_dimension[i] = parts_by_value(group, static_cast<FrameDimension>(i));
    if (std::ranges::any_of(by_dimension, are_stations)) return {first_at_each(levels)};
    for (std::size_t i = 0; i < by_dimension.size(); ++i) {
        std::vector<FrameGroup> volumes = named_volumes(by_dimension[i], levels);
        // The channels are settled by now, and another channel is no time point.
        if (volumes.size() > 1 && static_cast<FrameDimension>(i) < FrameDimension::temporal_position) return {};
        if (!volumes.empty()) return volumes;
    }
    for (const FrameReading& reading : times_and_numbers()) {
        if (FrameGroup volume = tracked_volume(levels, reading); !volume.members.empty()) return {std::move(volume)};
    }
    // So few repeats are slices that were stored twice, and no remains of another time point.
    const bool are_few = levels.size() > 2 && count_repeats(levels) <= std::max<std::size_t>(levels.size() / 10, 1);
    if (are_few || are_stations(parts_by_sweep(group))) return {first_at_each(levels)};
    return {};
}

}  // namespace voxwright
