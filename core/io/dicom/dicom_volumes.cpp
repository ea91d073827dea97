#include "core/io/dicom/dicom_volumes.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <tuple>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/io/dicom/dicom_frame_group.hpp"
#include "core/io/dicom/dicom_pairing.hpp"
#include "core/io/dicom/dicom_positions.hpp"
#include "core/io/dicom/dicom_repeats.hpp"
#include "core/io/dicom/dicom_timing.hpp"
#include "core/io/stated_details.hpp"
#include "core/text.hpp"

namespace voxwright {

namespace {

/// Numbers the image types as they come, but the original ones first.
void number_image_types(std::vector<DicomFrame>& frames) {
    std::map<std::string, double> numbers;
    for (DicomFrame& frame : frames) {
        const auto next =
            static_cast<double>(numbers.size() + (frame.image_type.starts_with("DERIVED") ? frames.size() : 0));
        frame.coordinates[FrameDimension::image_type] = numbers.try_emplace(frame.image_type, next).first->second;
    }
}

/// Numbers the kernels in the order of their names.
void number_kernels(std::vector<DicomFrame>& frames) {
    std::map<std::string, double> numbers;
    for (const DicomFrame& frame : frames) numbers.emplace(frame.kernel, 0);
    for (double next = 0; auto& [kernel, number] : numbers) number = next++;
    for (DicomFrame& frame : frames) frame.coordinates[FrameDimension::kernel] = numbers[frame.kernel];
}

/// Levels for frames without positions: their slice numbers, or else their order within each echo and time point.
std::vector<std::size_t> levels_by_number(const std::vector<DicomFrame>& frames) {
    std::vector<std::size_t> levels;
    std::map<double, std::size_t> slices;
    for (const DicomFrame& frame : frames) slices.emplace(frame.slice_number.value_or(FrameCoordinates::missing), 0);
    if (slices.size() > 1 && !slices.contains(FrameCoordinates::missing)) {
        for (std::size_t next = 0; auto& [number, level] : slices) level = next++;
        for (const DicomFrame& frame : frames) levels.push_back(slices[frame.slice_number.value_or(0)]);
        return levels;
    }
    using enum FrameDimension;
    std::map<std::array<double, 5>, std::size_t> counts;
    for (const DicomFrame& frame : frames) {
        const FrameCoordinates& at = frame.coordinates;
        levels.push_back(
            counts[{at[component], at[echo_number], at[energy_window], at[detector], at[temporal_position]}]++);
    }
    const auto is_volume = [&](const auto& entry) {
        return entry.second > 1 && entry.second == counts.begin()->second;
    };
    if (!std::ranges::all_of(counts, is_volume))
        std::ranges::generate(levels, [next = 0UL]() mutable { return next++; });
    return levels;
}

/// Parts a group by one dimension, if most levels repeat in it with the same values. A value that changes from slice to
/// slice, as a trigger time may, names no volume.
std::vector<FrameGroup> split_by_value(const FrameGroup& group, FrameDimension dimension) {
    std::map<double, FrameGroup> parts;
    for (const LevelledFrame& member : group.members)
        parts[member.frame->coordinates[dimension]].members.push_back(member);
    if (parts.size() == 1) return {group};
    std::map<std::size_t, std::set<double>> at_level;
    for (const LevelledFrame& member : group.members)
        at_level[member.level].insert(member.frame->coordinates[dimension]);
    const auto repeats = std::ranges::count_if(at_level, [](const auto& entry) { return entry.second.size() > 1; });
    const auto has_all = [&](const auto& entry) { return entry.second.size() == parts.size(); };
    if (2 * repeats <= std::ssize(at_level) || std::ranges::none_of(at_level, has_all)) return {group};
    std::vector<FrameGroup> groups;
    for (auto& [value, part] : parts) {
        if (dimension < FrameDimension::temporal_position)
            part.name = (group.name.empty() ? "" : group.name + ", ") +
                        describe_coordinate(*part.members.front().frame, dimension);
        groups.push_back(std::move(part));
    }
    return groups;
}

std::vector<FrameGroup> split_by_values(const FrameGroup& all, FrameDimension first, FrameDimension end) {
    std::vector<FrameGroup> groups{all};
    for (auto dimension = static_cast<int>(first); dimension < static_cast<int>(end); ++dimension) {
        std::vector<FrameGroup> finer;
        for (const FrameGroup& group : groups)
            std::ranges::move(split_by_value(group, static_cast<FrameDimension>(dimension)), std::back_inserter(finer));
        groups = std::move(finer);
    }
    return groups;
}

/// Makes a volume of the first frame at each level, another of the second, and so on. A level with more or fewer frames
/// than usual is paired with the nearest usual one instead. If that fails, there are no volumes.
std::vector<FrameGroup> split_by_order(const FrameGroup& group) {
    std::map<std::size_t, std::vector<const DicomFrame*>> at_level;
    std::map<std::size_t, double> heights;
    for (const LevelledFrame& member : group.members) {
        at_level[member.level].push_back(member.frame);
        heights[member.level] = member.height;
    }
    std::vector<std::size_t> counts;
    counts.reserve(at_level.size());
    for (const auto& [level, frames] : at_level) counts.push_back(frames.size());
    std::ranges::sort(counts);
    std::vector<FrameGroup> volumes(counts[(counts.size() - 1) / 2]);
    std::set<std::size_t> usual;
    for (const auto& [level, frames] : at_level) {
        if (frames.size() == volumes.size()) usual.insert(level);
    }
    for (auto& [level, frames] : at_level) {
        if (volumes.size() > 1 && !usual.contains(level)) {
            auto nearest = usual.lower_bound(level);
            if (nearest == usual.end() || (nearest != usual.begin() && level - *std::prev(nearest) <= *nearest - level))
                --nearest;
            frames = pair_frames(frames, at_level[*nearest]);
            if (frames.empty()) return {};
        }
        for (std::size_t i = 0; i < volumes.size(); ++i) {
            if (frames[i] != nullptr) volumes[i].members.push_back({frames[i], level, heights[level]});
        }
    }
    return volumes;
}

std::size_t frames_in_groups(const std::vector<FrameGroup>& groups) {
    std::size_t count = 0;
    for (const FrameGroup& group : groups) count += group.members.size();
    return count;
}

std::array<double, 4> diffusion_of(const LevelledFrame& member) {
    using enum FrameDimension;
    const FrameCoordinates& at = member.frame->coordinates;
    return {at[b_value], at[gradient_x], at[gradient_y], at[gradient_z]};
}

/// The volumes of a diffusion scan in the order in which they were taken, if their numbers tell that. Otherwise none.
std::vector<FrameGroup> diffusion_as_acquired(FrameGroup group) {
    const auto differ = [](const LevelledFrame& a, const LevelledFrame& b) {
        return diffusion_of(a) != diffusion_of(b);
    };
    const auto is_mixed = [&](const FrameGroup& one) {
        return std::ranges::adjacent_find(one.members, differ) != one.members.end();
    };
    if (!is_mixed(group)) return {};
    const auto place = [](const LevelledFrame& member) {
        return std::pair(member.level, number_of_frame(*member.frame));
    };
    std::ranges::sort(group.members, {}, place);
    if (std::ranges::adjacent_find(group.members, {}, place) != group.members.end()) return {};
    std::vector<FrameGroup> volumes = split_by_order(group);
    if (frames_in_groups(volumes) < group.members.size() || std::ranges::any_of(volumes, is_mixed)) return {};
    return volumes;
}

std::vector<FrameGroup> time_points_of(const FrameGroup& channel) {
    using enum FrameDimension;
    std::vector<FrameGroup> volumes;
    for (const FrameGroup& group : split_by_values(channel, temporal_position, b_value)) {
        if (std::vector<FrameGroup> acquired = diffusion_as_acquired(group); !acquired.empty()) {
            std::ranges::move(acquired, std::back_inserter(volumes));
            continue;
        }
        for (const FrameGroup& part : split_by_values(group, b_value, acquisition_time)) {
            std::vector<FrameGroup> ordered =
                has_sparse_repeats(part) ? volumes_among_repeats(part) : split_by_order(part);
            if (ordered.empty()) {
                throw Error(
                    "its positions have different numbers of images, and neither their times nor their instance "
                    "numbers tell which of them belong together; an image may be missing");
            }
            std::ranges::move(ordered, std::back_inserter(volumes));
        }
    }
    return volumes;
}

/// Gives each frame its level, and sorts them by their coordinates and only then by their numbers.
FrameGroup levelled(std::vector<DicomFrame>& frames) {
    std::ranges::stable_sort(frames, {}, [](const DicomFrame& frame) {
        return std::tuple(number_of_frame(frame), std::string_view(frame.image_type));
    });
    number_image_types(frames);
    number_kernels(frames);
    const bool is_placed = std::ranges::all_of(frames, &DicomFrame::is_placed);
    std::vector<std::size_t> levels;
    std::vector<double> heights(frames.size());
    if (is_placed) {
        SliceLevels placed(frames);
        levels = std::move(placed.of_frame);
        heights = std::move(placed.heights);
    } else {
        levels = levels_by_number(frames);
        std::iota(heights.begin(), heights.end(), 0);
    }
    const bool positions_suffice = frames.size() == 1 || (is_placed && std::ranges::max(levels) + 1 == frames.size());
    FrameGroup all;
    for (const DicomFrame& frame : frames) {
        if (!positions_suffice && !frame.obstacle_to_sorting.empty()) throw Error("{}", frame.obstacle_to_sorting);
        const std::size_t level = levels[all.members.size()];
        all.members.push_back({&frame, level, heights[level]});
    }
    std::ranges::stable_sort(all.members, [](const LevelledFrame& a, const LevelledFrame& b) {
        return a.frame->coordinates < b.frame->coordinates;
    });
    return all;
}

/// Whether each time point has a file or a folder to itself, whichever `place_of` gives for a frame.
template <typename PlaceOf>
bool are_stored_apart(const std::vector<FrameGroup>& times, PlaceOf place_of) {
    std::set<Path> taken;
    return std::ranges::all_of(times, [&](const FrameGroup& time) {
        const Path place = place_of(time.members.front());
        return taken.insert(place).second &&
               std::ranges::count(time.members, place, place_of) == std::ssize(time.members);
    });
}

/// Whether only the names of their files decide which frames of the time points belong together.
bool is_paired_by_name(const std::vector<FrameGroup>& times) {
    if (times.size() < 2 || are_stored_apart(times, [](const LevelledFrame& member) { return member.frame->file; }) ||
        are_stored_apart(times, [](const LevelledFrame& member) { return member.frame->file.parent_path(); }))
        return false;
    std::set<std::tuple<std::size_t, std::tuple<int, int>, FrameCoordinates>> seen;
    for (const FrameGroup& time : times) {
        for (const LevelledFrame& member : time.members) {
            if (!seen.emplace(member.level, number_of_frame(*member.frame), member.frame->coordinates).second)
                return true;
        }
    }
    return false;
}

std::vector<Choices::Channel> details_of_channels(const std::vector<FrameGroup>& channels, std::int64_t samples) {
    std::vector<Choices::Channel> details;
    for (const FrameGroup& channel : channels) {
        if (samples == 1) details.push_back({channel.name});
        for (Choices::Channel& colour : rgb_channels(samples)) {
            if (!channel.name.empty()) colour.name = channel.name + ", " + lower_case(colour.name);
            details.push_back(std::move(colour));
        }
    }
    return details;
}

Warning list_of_channels(const std::vector<FrameGroup>& channels, std::int64_t samples) {
    constexpr std::int64_t most_named = 20;
    std::vector<std::string> titles;
    for (std::int64_t i = 0; i < std::min(std::ssize(channels), most_named); ++i)
        titles.push_back(fmt::format("{} ({})", i * samples, channels[i].name));
    return {fmt::format("The channel is one of {}.", list_alternatives(titles)), Warning::Kind::choice};
}

}  // namespace

void choose_dicom_volume(DicomSeries& series, const OpenOptions& options) {
    const FrameGroup all = levelled(series.frames);
    const std::int64_t samples = std::max(series.frames.front().pixels.samples, 1);
    std::vector<FrameGroup> channels =
        split_by_values(all, FrameDimension::component, FrameDimension::temporal_position);
    const std::int64_t channel =
        std::clamp<std::int64_t>(options.channel.value_or(0), 0, std::ssize(channels) * samples - 1);
    std::vector<FrameGroup> times = time_points_of(channels[channel / samples]);
    // Other programs keep echoes along the axis of time, so that reaches them too where it has no other meaning.
    if (times.size() == 1 && options.time.value_or(0) > 0 && channel < samples && channels.size() > 1) {
        times.clear();
        for (const FrameGroup& one : channels) times.push_back(time_points_of(one).front());
        channels = {all};
    }
    if (const std::size_t all_frames = channels[channel / samples].members.size();
        frames_in_groups(times) < all_frames) {
        series.warnings.emplace_back(
            fmt::format("Some images repeat the position of another, so {} of the {} were passed over.",
                        all_frames - frames_in_groups(times), all_frames));
    }
    if (is_paired_by_name(times)) {
        throw Error(
            "its images at one position have the same instance number, and nothing else tells which volume each "
            "belongs to; put the files of each volume in a folder of their own");
    }

    series.sample = static_cast<int>(channel % samples);
    series.choices.channels = std::ssize(channels) * samples;
    series.choices.times = std::ssize(times);
    series.choices.channel_details = details_of_channels(channels, samples);
    series.choices.seconds_between_times = seconds_between(times);
    series.choices.take(options, series.warnings);
    if (channels.size() > 1 && !options.channel) series.warnings.push_back(list_of_channels(channels, samples));

    const std::vector<LevelledFrame>& chosen = times[options.time.value_or(0)].members;
    const std::size_t levels = std::ranges::max(all.members, {}, &LevelledFrame::level).level + 1;
    if (chosen.size() < levels) {
        series.warnings.emplace_back(fmt::format(
            "This volume has only {} of the series' {} slices, so some may be missing.", chosen.size(), levels));
    }
    std::vector<DicomFrame> slices;
    slices.reserve(chosen.size());
    for (const LevelledFrame& member : chosen) slices.push_back(*member.frame);
    series.frames = std::move(slices);
}

}  // namespace voxwright
