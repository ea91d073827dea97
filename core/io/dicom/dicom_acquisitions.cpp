#include "core/io/dicom/dicom_acquisitions.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <tuple>

#include <fmt/format.h>

#include "core/io/dicom/dicom_positions.hpp"

namespace voxwright {

namespace {

/// The acquisition, temporal position, echo and rough thickness, which the slices of one pass share.
using PassKey = std::array<double, 4>;

PassKey pass_of(const DicomFrame& frame) {
    using enum FrameDimension;
    return {frame.coordinates[acquisition], frame.coordinates[temporal_position], frame.coordinates[echo_number],
            std::round(20 * std::log(frame.thickness.value_or(1)))};
}

/// Some frames, and the levels that they lie on.
struct Coverage {
    std::vector<std::size_t> frames;
    std::set<std::size_t> levels;

    void add(const Coverage& other) {
        frames.insert(frames.end(), other.frames.begin(), other.frames.end());
        levels.insert(other.levels.begin(), other.levels.end());
    }
};

SliceSpan span_of_coverage(const Coverage& coverage, const std::vector<double>& heights) {
    return {heights[*coverage.levels.begin()], heights[*coverage.levels.rbegin()], coverage.levels.size()};
}

/// In ascending order.
std::vector<double> sorted_gaps(const std::vector<double>& heights) {
    std::vector<double> gaps;
    for (std::size_t i = 1; i < heights.size(); ++i) gaps.push_back(heights[i] - heights[i - 1]);
    std::ranges::sort(gaps);
    return gaps;
}

double share_of_even_gaps(const std::vector<double>& gaps) {
    const double usual = gaps[gaps.size() / 2];
    const auto even = std::ranges::count_if(gaps, [&](double gap) { return std::abs(gap - usual) < 0.2 * usual; });
    return static_cast<double>(even) / static_cast<double>(gaps.size());
}

/// One pass for each value that `key_of` gives the frames.
template <typename KeyOf>
std::vector<Coverage> passes_by(const std::vector<DicomFrame>& frames, const SliceLevels& levels, KeyOf key_of) {
    std::map<decltype(key_of(frames.front())), Coverage> by_key;
    for (std::size_t i = 0; i < frames.size(); ++i) by_key[key_of(frames[i])].add({{i}, {levels.of_frame[i]}});
    std::vector<Coverage> passes;
    passes.reserve(by_key.size());
    for (auto& [key, pass] : by_key) passes.push_back(std::move(pass));
    return passes;
}

/// Parts frames by their dimension indices. The index whose frames lie closest together counts the slices, and is left
/// out.
std::vector<Coverage> passes_by_index(const std::vector<DicomFrame>& frames, const SliceLevels& levels) {
    constexpr auto first = static_cast<std::size_t>(FrameDimension::first_index);
    using Indices = std::array<double, static_cast<std::size_t>(FrameDimension::last_index) - first + 1>;
    const auto index_of = [](const DicomFrame& frame, std::size_t place) {
        return frame.coordinates[static_cast<FrameDimension>(first + place)];
    };
    if (index_of(frames.front(), 0) == FrameCoordinates::missing) return {};
    Indices widths{};
    for (std::size_t place = 0; place < widths.size(); ++place) {
        for (const Coverage& pass :
             passes_by(frames, levels, [&](const DicomFrame& frame) { return index_of(frame, place); })) {
            const SliceSpan span = span_of_coverage(pass, levels.heights);
            widths.at(place) = std::max(widths.at(place), span.high - span.low);
        }
    }
    return passes_by(frames, levels, [&](const DicomFrame& frame) {
        Indices indices{};
        for (std::size_t place = 0; place < indices.size(); ++place) indices.at(place) = index_of(frame, place);
        indices.at(std::ranges::min_element(widths) - widths.begin()) = 0;
        return indices;
    });
}

/// Follows the frames in the order of `key_of`, and begins another pass wherever the position turns back or stalls.
template <typename KeyOf>
std::vector<Coverage> sweeps_by(const std::vector<DicomFrame>& frames, const SliceLevels& levels, KeyOf key_of) {
    std::vector<std::size_t> order(frames.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(key_of(frames[i]), levels.of_frame[i]); });
    std::vector<Coverage> passes(1);
    double previous = levels.heights[levels.of_frame[order.front()]];
    double step = 0;
    for (const std::size_t index : order) {
        const double height = levels.heights[levels.of_frame[index]];
        if (height != previous) {
            const bool restarts = step != 0 && (height - previous) / step < 0.45;
            if (restarts) passes.emplace_back();
            step = restarts ? 0 : height - previous;
        }
        passes.back().add({{index}, {levels.of_frame[index]}});
        previous = height;
    }
    return passes;
}

/// Joins each pass to a larger one that it repeats, even if it lacks a few slices.
std::vector<Coverage> without_repeats(std::vector<Coverage> passes, std::size_t level_count) {
    std::ranges::stable_sort(passes, std::greater(), [](const Coverage& pass) { return pass.levels.size(); });
    std::vector<Coverage> distinct;
    std::vector<std::vector<std::size_t>> at_level(level_count);
    for (const Coverage& pass : passes) {
        const std::vector<std::size_t>& candidates = at_level[*pass.levels.begin()];
        const auto repeated = std::ranges::find_if(candidates, [&](std::size_t index) {
            const std::set<std::size_t>& levels = distinct[index].levels;
            return (pass.levels.size() == 1 || 4 * pass.levels.size() >= 3 * levels.size()) &&
                   std::ranges::includes(levels, pass.levels);
        });
        if (repeated != candidates.end()) {
            distinct[*repeated].add(pass);
            continue;
        }
        for (const std::size_t level : pass.levels) at_level[level].push_back(distinct.size());
        distinct.push_back(pass);
    }
    return distinct;
}

/// MR may take the odd and the even slices of one volume in separate passes. Together they are evenly spaced, and do
/// not overlap.
bool complete_each_other(const std::vector<Coverage>& passes, const std::vector<DicomFrame>& frames,
                         const std::vector<double>& heights) {
    std::size_t covered = 0;
    std::set<std::pair<double, double>> contents;
    for (const Coverage& pass : passes) {
        covered += pass.levels.size();
        const PassKey key = pass_of(frames[pass.frames.front()]);
        contents.emplace(key[1], key[2]);
    }
    if (covered != heights.size() || contents.size() > 1) return false;
    const std::vector<double> gaps = sorted_gaps(heights);
    const double usual = gaps[gaps.size() / 2];
    const auto fits = [&](const DicomFrame& frame) { return frame.thickness && 0.8 * *frame.thickness < usual; };
    return share_of_even_gaps(gaps) >= 0.8 && std::ranges::all_of(frames, fits);
}

/// Lays the passes end to end, and begins another run for one that reaches back into every run so far.
std::vector<Coverage> runs_of(std::vector<Coverage> passes, const std::vector<double>& heights) {
    std::ranges::stable_sort(passes, {}, [](const Coverage& pass) { return *pass.levels.begin(); });
    std::vector<Coverage> runs;
    for (const Coverage& pass : passes) {
        const SliceSpan span = span_of_coverage(pass, heights);
        auto run = std::ranges::find_if(
            runs, [&](const Coverage& one) { return span.follows(span_of_coverage(one, heights)); });
        if (run == runs.end()) run = runs.emplace(runs.end());
        run->add(pass);
    }
    return runs;
}

/// The runs of the passes that the frames' attributes name.
std::vector<Coverage> named_runs(const std::vector<DicomFrame>& frames, const SliceLevels& levels) {
    std::vector<Coverage> passes = without_repeats(passes_by(frames, levels, pass_of), levels.heights.size());
    if (passes.size() < 2 || complete_each_other(passes, frames, levels.heights)) return {};
    return runs_of(std::move(passes), levels.heights);
}

/// Whether a pass could be a volume by itself, unlike the pieces that arbitrary numbers give.
bool is_regular_pass(const Coverage& pass, const std::vector<double>& heights) {
    std::vector<double> own;
    own.reserve(pass.levels.size());
    for (const std::size_t level : pass.levels) own.push_back(heights[level]);
    const std::vector<double> gaps = sorted_gaps(own);
    return gaps.size() >= 2 && gaps.back() < 3.5 * gaps.front();
}

/// The runs of passes that show only in the order of the frames. They are sought only among slices that overlap or are
/// uneven, since MR often takes the slices of one volume in several sweeps.
std::vector<Coverage> unnamed_runs(const std::vector<DicomFrame>& frames, const SliceLevels& levels) {
    const std::vector<double> gaps = sorted_gaps(levels.heights);
    if (gaps.empty()) return {};
    if (share_of_even_gaps(gaps) > 0.6 && gaps[gaps.size() / 4] > 0.55 * frames.front().thickness.value_or(0))
        return {};
    const auto number = [](const DicomFrame& frame) { return std::pair(frame.instance_number, frame.index); };
    const auto time = [](const DicomFrame& frame) { return frame.coordinates[FrameDimension::acquisition_time]; };
    const auto is_regular = [&](const Coverage& pass) { return is_regular_pass(pass, levels.heights); };
    for (const std::vector<Coverage>& passes :
         {passes_by_index(frames, levels), sweeps_by(frames, levels, number), passes_by(frames, levels, time)}) {
        if (!std::ranges::all_of(passes, is_regular)) continue;
        std::vector<Coverage> runs = runs_of(without_repeats(passes, levels.heights.size()), levels.heights);
        if (runs.size() > 1) return runs;
    }
    return {};
}

std::string name_of_run(const DicomFrame& own, const DicomFrame& other, std::size_t number) {
    const PassKey key = pass_of(own);
    constexpr std::array names{"acquisition", "temporal position", "echo"};
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (key.at(i) != pass_of(other).at(i) && key.at(i) != FrameCoordinates::missing)
            return fmt::format("{} {}", names.at(i), key.at(i));
    }
    if (own.thickness && key.back() != pass_of(other).back()) return fmt::format("{:.4g} mm thick", *own.thickness);
    return fmt::format("pass {}", number);
}

/// Makes a stack of each run that `find_runs` finds.
std::vector<FrameStack> stacks_of_runs(FrameStack stack, decltype(named_runs)* find_runs) {
    const std::vector<DicomFrame>& frames = stack.frames;
    std::vector<Coverage> runs;
    if (std::ranges::all_of(frames, &DicomFrame::is_placed)) runs = find_runs(frames, SliceLevels(frames));
    std::vector<FrameStack> stacks;
    if (runs.size() < 2) {
        stacks.push_back(std::move(stack));
        return stacks;
    }
    const auto rank = [&](const Coverage& run) {
        const DicomFrame& frame = frames[run.frames.front()];
        return std::tuple(pass_of(frame), frame.coordinates, frame.instance_number, frame.index);
    };
    std::ranges::stable_sort(runs, [&](const Coverage& a, const Coverage& b) { return rank(a) < rank(b); });
    for (const Coverage& run : runs) {
        const Coverage& other = runs[stacks.empty() ? 1 : 0];
        FrameStack& part = stacks.emplace_back();
        part.part = (stack.part.empty() ? "" : stack.part + ", ") +
                    name_of_run(frames[run.frames.front()], frames[other.frames.front()], stacks.size());
        for (const std::size_t index : run.frames) part.frames.push_back(frames[index]);
    }
    return stacks;
}

SliceSpan span_of_stack(const FrameStack& stack) {
    const std::vector<double> heights = SliceLevels(stack.frames).heights;
    return {heights.front(), heights.back(), heights.size()};
}

/// Whether `upper` is another stack of the same series, which goes on where `lower` ends and not beside it.
bool adjoins(const FrameStack& lower, const FrameStack& upper) {
    const DicomFrame& below = lower.frames.front();
    const DicomFrame& above = upper.frames.front();
    const SliceSpan first = span_of_stack(lower);
    const SliceSpan second = span_of_stack(upper);
    const double step = std::max(first.step, second.step);
    const Vector3 shift = above.position.value_or(Vector3{}) - below.position.value_or(Vector3{});
    return below.series_number == above.series_number && below.stack != above.stack && second.high > first.high &&
           second.follows(first) && second.low - first.high <= 1.5 * step &&
           glm::length(cross(shift, below.normal())) <= step;
}

}  // namespace

std::vector<FrameStack> separate_acquisitions(FrameStack stack) {
    std::vector<FrameStack> stacks;
    for (FrameStack& named : stacks_of_runs(std::move(stack), named_runs))
        std::ranges::move(stacks_of_runs(std::move(named), unnamed_runs), std::back_inserter(stacks));
    return stacks;
}

std::vector<FrameStack> join_adjoining_stacks(std::vector<FrameStack> stacks) {
    const auto is_placed = [](const FrameStack& stack) {
        return std::ranges::all_of(stack.frames, &DicomFrame::is_placed);
    };
    if (stacks.size() < 2 || !std::ranges::all_of(stacks, is_placed)) return stacks;
    std::vector<std::pair<double, std::size_t>> order;
    order.reserve(stacks.size());
    for (const FrameStack& stack : stacks) order.emplace_back(span_of_stack(stack).low, order.size());
    std::ranges::sort(order);
    for (std::size_t i = 1; i < order.size(); ++i) {
        if (!adjoins(stacks[order[i - 1].second], stacks[order[i].second])) return stacks;
    }
    std::vector<FrameStack> joined(1);
    for (FrameStack& stack : stacks) std::ranges::move(stack.frames, std::back_inserter(joined.front().frames));
    return joined;
}

}  // namespace voxwright
