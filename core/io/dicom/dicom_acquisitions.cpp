#include "core/io/dicom/dicom_acquisitions.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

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
    std::vector<double> gaps;
    for (std::size_t i = 1; i < heights.size(); ++i) gaps.push_back(heights[i] - heights[i - 1]);
    std::ranges::sort(gaps);
    const double usual = gaps[gaps.size() / 2];
    const auto even = std::ranges::count_if(gaps, [&](double gap) { return std::abs(gap - usual) < 0.2 * usual; });
    const auto fits = [&](const DicomFrame& frame) { return frame.thickness && 0.8 * *frame.thickness < usual; };
    return 5 * even >= 4 * std::ssize(gaps) && std::ranges::all_of(frames, fits);
}

/// Lays the passes end to end, and begins another run for one that reaches back into every run so far.
std::vector<Coverage> runs_of(std::vector<Coverage> passes, const std::vector<double>& heights) {
    std::ranges::stable_sort(passes, {}, [](const Coverage& pass) { return *pass.levels.begin(); });
    std::vector<Coverage> runs;
    for (const Coverage& pass : passes) {
        const double low = heights[*pass.levels.begin()];
        const double high = heights[*pass.levels.rbegin()];
        const double step = (high - low) / std::max(static_cast<double>(pass.levels.size()) - 1, 1.0);
        auto run = std::ranges::find_if(runs, [&](const Coverage& one) {
            return std::min(high, heights[*one.levels.rbegin()]) - low <= 0.45 * step;
        });
        if (run == runs.end()) run = runs.emplace(runs.end());
        run->add(pass);
    }
    return runs;
}

std::string name_of_run(const DicomFrame& own, const DicomFrame& other) {
    const PassKey key = pass_of(own);
    constexpr std::array names{"acquisition", "temporal position", "echo"};
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (key.at(i) != pass_of(other).at(i) && key.at(i) != FrameCoordinates::missing)
            return fmt::format("{} {}", names.at(i), key.at(i));
    }
    return own.thickness ? fmt::format("{:.4g} mm thick", *own.thickness) : "";
}

}  // namespace

std::vector<FrameStack> separate_acquisitions(FrameStack stack) {
    const std::vector<DicomFrame>& frames = stack.frames;
    std::vector<Coverage> runs;
    if (std::ranges::all_of(frames, &DicomFrame::is_placed)) {
        const SliceLevels levels(frames);
        std::map<PassKey, Coverage> by_key;
        for (std::size_t i = 0; i < frames.size(); ++i) by_key[pass_of(frames[i])].add({{i}, {levels.of_frame[i]}});
        std::vector<Coverage> passes;
        passes.reserve(by_key.size());
        for (auto& [key, pass] : by_key) passes.push_back(std::move(pass));
        passes = without_repeats(std::move(passes), levels.heights.size());
        if (passes.size() > 1 && !complete_each_other(passes, frames, levels.heights))
            runs = runs_of(std::move(passes), levels.heights);
    }
    std::vector<FrameStack> stacks;
    if (runs.size() < 2) {
        stacks.push_back(std::move(stack));
        return stacks;
    }
    std::ranges::stable_sort(runs, {}, [&](const Coverage& run) { return pass_of(frames[run.frames.front()]); });
    for (const Coverage& run : runs) {
        const Coverage& other = runs[stacks.empty() ? 1 : 0];
        FrameStack& part = stacks.emplace_back();
        part.part = (stack.part.empty() ? "" : stack.part + ", ") +
                    name_of_run(frames[run.frames.front()], frames[other.frames.front()]);
        for (const std::size_t index : run.frames) part.frames.push_back(frames[index]);
    }
    return stacks;
}

}  // namespace voxwright
