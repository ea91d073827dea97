#include "core/io/dicom/dicom_sides.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/io/dicom/dicom_positions.hpp"

namespace voxwright {

namespace {

/// Frames that lie above each other.
struct FramePile {
    std::vector<std::size_t> frames;
    Vector3 bottom{};
    Vector3 top{};
    double low = 0;
    double high = 0;
};

/// Time points may drift within their plane, so another place begins at a tenth of the field of view.
double sideways_tolerance(const DicomFrame& frame) {
    const std::array<double, 2> spacing = frame.spacing.value_or(std::array{1.0, 1.0});
    return std::max(0.1 * std::min(frame.columns() * spacing[0], frame.rows() * spacing[1]),
                    2 * std::ranges::max(spacing));
}

/// Goes upwards, and puts each frame on the nearest pile that a tilt of up to 45° would reach.
std::vector<FramePile> piles_of(const std::vector<DicomFrame>& frames) {
    constexpr std::size_t most_piles = 1000;
    const SliceLevels levels(frames);
    std::vector<std::size_t> order(frames.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t index) { return levels.of_frame[index]; });
    const Vector3 normal = frames.front().normal();
    const double tolerance = sideways_tolerance(frames.front());
    std::vector<FramePile> piles;
    for (const std::size_t index : order) {
        const Vector3 position = frames[index].position.value_or(Vector3{});
        const double height = levels.heights[levels.of_frame[index]];
        const auto shift = [&](const FramePile& one) { return glm::length(cross(position - one.top, normal)); };
        auto pile = std::ranges::min_element(piles, {}, shift);
        if (pile == piles.end() || shift(*pile) > tolerance + height - pile->high) {
            if (piles.size() == most_piles)
                throw Error("the images of a series lie side by side in more than {} places", most_piles);
            pile = piles.insert(piles.end(), FramePile{.bottom = position, .low = height});
        }
        pile->frames.push_back(index);
        pile->top = position;
        pile->high = height;
    }
    return piles;
}

/// The patient's axis along which two piles lie furthest apart, whatever their heights.
int axis_between(const FramePile& one, const FramePile& other, const Vector3& normal) {
    const Vector3 between = other.bottom - one.bottom;
    const std::array<double, 3> shift = as_array(glm::abs(between - normal * dot(between, normal)));
    return static_cast<int>(std::ranges::max_element(shift) - shift.begin());
}

}  // namespace

std::vector<FrameStack> separate_sides(FrameStack stack) {
    std::vector<FramePile> piles;
    if (std::ranges::all_of(stack.frames, &DicomFrame::is_placed)) piles = piles_of(stack.frames);
    std::vector<SliceSpan> spans;
    spans.reserve(piles.size());
    for (const FramePile& pile : piles) spans.emplace_back(pile.low, pile.high, pile.frames.size());
    std::vector<FrameStack> stacks;
    // The stations of one volume may each have their own centre.
    if (lie_end_to_end(std::move(spans))) {
        stacks.push_back(std::move(stack));
        return stacks;
    }
    constexpr std::array sides{"right", "left", "anterior", "posterior", "inferior", "superior"};
    const int axis = axis_between(piles[0], piles[1], stack.frames.front().normal());
    std::ranges::stable_sort(piles, {}, [&](const FramePile& pile) { return pile.bottom[axis]; });
    for (FramePile& pile : piles) {
        const std::string name = piles.size() == 2 ? sides.at(2 * static_cast<std::size_t>(axis) + stacks.size())
                                                   : fmt::format("place {}", stacks.size() + 1);
        FrameStack& side =
            stacks.emplace_back(FrameStack{.part = (stack.part.empty() ? "" : stack.part + ", ") + name});
        std::ranges::sort(pile.frames);
        for (const std::size_t index : pile.frames) side.frames.push_back(std::move(stack.frames[index]));
    }
    return stacks;
}

}  // namespace voxwright
