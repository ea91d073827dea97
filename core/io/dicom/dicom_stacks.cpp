#include "core/io/dicom/dicom_stacks.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include <fmt/format.h>

#include "core/io/dicom/dicom_acquisitions.hpp"
#include "core/io/dicom/dicom_positions.hpp"
#include "core/io/dicom/dicom_sides.hpp"

namespace voxwright {

namespace {

bool stack_together(const DicomFrame& a, const DicomFrame& b) {
    if (a.series != b.series || a.pixels.samples != b.pixels.samples || a.columns() != b.columns() ||
        a.rows() != b.rows())
        return false;
    if (a.series.empty() && (a.context != b.context || a.description != b.description)) return false;
    for (const std::size_t axis : {0, 1}) {
        if (a.spacing && b.spacing && std::abs(a.spacing->at(axis) / b.spacing->at(axis) - 1) > 1e-3) return false;
    }
    if (!a.orientation || !b.orientation) return !a.orientation && !b.orientation;
    constexpr double parallel = 1 - 1e-5;
    return dot((*a.orientation)[0], (*b.orientation)[0]) > parallel &&
           dot((*a.orientation)[1], (*b.orientation)[1]) > parallel;
}

std::vector<FrameStack> parallel_stacks(const std::vector<DicomFrame>& frames) {
    std::vector<FrameStack> stacks;
    // Anonymisers may give all images one UID, so a duplicate must agree in the rest too.
    std::set<std::tuple<std::string, std::array<int, 3>, std::array<double, 3>, FrameCoordinates>> seen;
    for (const DicomFrame& frame : frames) {
        const std::array numbers{frame.series_number, frame.instance_number, frame.index};
        const auto position = as_array(frame.position.value_or(Vector3{}));
        if (!frame.instance.empty() &&
            !seen.emplace(frame.series + frame.instance + frame.kernel, numbers, position, frame.coordinates).second)
            continue;
        auto stack = std::ranges::find_if(
            stacks, [&](const FrameStack& one) { return stack_together(one.frames.front(), frame); });
        if (stack == stacks.end()) stack = stacks.emplace(stacks.end());
        stack->frames.push_back(frame);
    }
    return stacks;
}

/// Parts the frames by their series number, which outlasts a blanked UID, and by their Stack ID, unless each such stack
/// is a single slice.
std::vector<FrameStack> declared_stacks(FrameStack all) {
    // The IDs are mostly numbers, which sort by their length first.
    const auto id_of = [](const DicomFrame& frame) {
        return std::tuple(frame.series_number, frame.stack.size(), frame.stack);
    };
    const auto is_like_first = [&](const DicomFrame& frame) { return id_of(frame) == id_of(all.frames.front()); };
    std::vector<FrameStack> stacks;
    if (!std::ranges::all_of(all.frames, is_like_first)) {
        std::map<std::tuple<int, std::size_t, std::string>, FrameStack> by_id;
        for (const DicomFrame& frame : all.frames) {
            FrameStack& stack = by_id[id_of(frame)];
            stack.frames.push_back(frame);
            if (!frame.stack.empty()) stack.part = "stack " + frame.stack;
        }
        for (auto& [id, stack] : by_id) stacks.push_back(std::move(stack));
    }
    const auto is_one_slice = [](const FrameStack& stack) {
        return stack.frames.size() == 1 ||
               (stack.frames.front().is_placed && SliceLevels(stack.frames).heights.size() == 1);
    };
    if (std::ranges::all_of(stacks, is_one_slice)) {
        stacks.clear();
        stacks.push_back(std::move(all));
    }
    return stacks;
}

}  // namespace

std::vector<FrameStack> stacks_of(const std::vector<DicomFrame>& frames) {
    std::vector<FrameStack> stacks;
    for (FrameStack& parallel : parallel_stacks(frames)) {
        std::vector<FrameStack> parts;
        for (FrameStack& declared : declared_stacks(std::move(parallel))) {
            for (FrameStack& side : separate_sides(std::move(declared)))
                std::ranges::move(separate_acquisitions(std::move(side)), std::back_inserter(parts));
        }
        std::ranges::move(join_adjoining_stacks(std::move(parts)), std::back_inserter(stacks));
    }
    std::ranges::stable_sort(stacks, std::greater(), [](const FrameStack& stack) { return stack.frames.size(); });
    return stacks;
}

}  // namespace voxwright
