#include "core/io/dicom/dicom_series.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <set>
#include <tuple>

#include "core/error.hpp"
#include "core/text.hpp"

namespace voxwright {

namespace {

using FrameStack = std::vector<DicomFrame>;

bool stack_together(const DicomFrame& a, const DicomFrame& b) {
    if (a.series != b.series || a.pixels.samples != b.pixels.samples || a.pixels.columns != b.pixels.columns ||
        a.pixels.rows != b.pixels.rows)
        return false;
    if (a.spacing && b.spacing && std::abs((*a.spacing)[0] / (*b.spacing)[0] - 1) > 1e-3) return false;
    if (!a.orientation || !b.orientation) return !a.orientation && !b.orientation;
    constexpr double parallel = 1 - 1e-5;
    return dot((*a.orientation)[0], (*b.orientation)[0]) > parallel &&
           dot((*a.orientation)[1], (*b.orientation)[1]) > parallel;
}

/// Groups the frames into stacks, largest first, and drops duplicates.
std::vector<FrameStack> stacks_of(const std::vector<DicomFrame>& frames) {
    std::vector<FrameStack> stacks;
    std::set<std::tuple<std::string, int, int, std::optional<std::array<double, 3>>>> seen;
    for (const DicomFrame& frame : frames) {
        const auto position = frame.position ? std::optional(as_array(*frame.position)) : std::nullopt;
        if (!frame.instance.empty() &&
            !seen.emplace(frame.series + frame.instance, frame.instance_number, frame.index, position).second)
            continue;
        auto stack =
            std::ranges::find_if(stacks, [&](const FrameStack& one) { return stack_together(one.front(), frame); });
        if (stack == stacks.end()) stack = stacks.emplace(stacks.end());
        stack->push_back(frame);
    }
    std::ranges::stable_sort(stacks, std::greater(), &FrameStack::size);
    return stacks;
}

std::string size_of_stack(const FrameStack& stack) {
    const DicomPixels& pixels = stack.front().pixels;
    return fmt::format("{} image{} of {} × {}", stack.size(), stack.size() > 1 ? "s" : "", pixels.columns, pixels.rows);
}

/// Describes a stack for error messages, which end up in reports and logs. It omits the patient ID, and any description
/// that contains one.
std::string describe_anonymously(const FrameStack& stack, const std::vector<FrameStack>& all) {
    const std::string& description = stack.front().description;
    const auto is_quoted = [&](const FrameStack& other) {
        const std::string& patient = other.front().context.front();
        return !patient.empty() && lower_case(description).find(lower_case(patient)) != std::string::npos;
    };
    return (description.empty() || std::ranges::any_of(all, is_quoted) ? "" : description + ", ") +
           size_of_stack(stack);
}

/// The patient, date and modality are included only if they differ between the stacks.
std::string describe_stack(const FrameStack& stack, const std::vector<FrameStack>& all) {
    const DicomFrame& first = stack.front();
    constexpr std::array prefixes{"patient ", "", ""};
    std::string text;
    for (std::size_t i = 0; i < prefixes.size(); ++i) {
        const std::string& own = first.context.at(i);
        const auto differs = [&](const FrameStack& other) { return other.front().context.at(i) != own; };
        if (!own.empty() && std::ranges::any_of(all, differs)) text += prefixes.at(i) + own + ", ";
    }
    if (!first.description.empty()) text += first.description + ", ";
    return text + size_of_stack(stack);
}

void choose_stack(DicomSeries& series, std::vector<FrameStack> stacks, const std::string& wanted) {
    std::vector<Choices::Series>& listed = series.choices.series;
    std::map<int, int> numbered;
    std::optional<std::size_t> chosen;
    for (const FrameStack& stack : stacks) {
        const DicomFrame& first = stack.front();
        const int repeat = ++numbered[first.series_number];
        const std::string key =
            repeat > 1 ? fmt::format("{}.{}", first.series_number, repeat) : std::to_string(first.series_number);
        if (!chosen && (wanted.empty() || wanted == key || wanted == first.series || wanted == first.description))
            chosen = listed.size();
        listed.push_back({key, fmt::format("{} ({})", key, describe_stack(stack, stacks))});
    }
    std::vector<std::string> titles;
    const std::size_t named = std::min<std::size_t>(listed.size(), 20);
    if (!chosen) {
        for (std::size_t i = 0; i < named; ++i)
            titles.push_back(fmt::format("{} ({})", listed[i].key, describe_anonymously(stacks[i], stacks)));
        // The requested series may itself be a patient ID.
        const bool is_patient = std::ranges::any_of(
            stacks, [&](const FrameStack& stack) { return stack.front().context.front() == wanted; });
        throw Error("it has no {}, but {}", is_patient ? "such series" : fmt::format("series '{}'", wanted),
                    list_alternatives(titles));
    }
    std::swap(listed.front(), listed[*chosen]);
    for (std::size_t i = 1; i < named; ++i) titles.push_back(listed[i].title);
    series.frames = std::move(stacks[*chosen]);
    if (listed.size() == 1) return;
    series.warnings.emplace_back(
        fmt::format("There are {} series or orientations; series {} was taken, and --series picks {}.", listed.size(),
                    listed.front().title, list_alternatives(titles)),
        Warning::Kind::choice);
}

Vector3 position_of(const DicomFrame& frame) {
    return frame.position.value_or(Vector3{});
}

/// Sorts along the slice normal. Images at the same position are time points, ordered by their numbers.
void order_by_position(DicomSeries& series, std::int64_t time) {
    std::map<double, FrameStack> by_height;
    for (const DicomFrame& frame : series.frames)
        by_height[std::round(dot(position_of(frame), series.grid.axes[2]) * 1e5)].push_back(frame);
    const auto [fewest, most] =
        std::ranges::minmax_element(by_height, {}, [](const auto& entry) { return entry.second.size(); });
    series.choices.times = std::ssize(fewest->second);
    if (most->second.size() > fewest->second.size())
        series.warnings.emplace_back(
            "Some images repeat the position of another; the first at each position was taken.");
    series.frames.clear();
    for (const auto& [height, frames] : by_height) {
        series.frames.push_back(frames[std::clamp<std::int64_t>(time, 0, series.choices.times - 1)]);
        series.positions.push_back(position_of(series.frames.back()));
    }
    if (series.frames.size() == 1) return;
    const Vector3 span = series.positions.back() - series.positions.front();
    const Vector3 direction = without_negative_zero(glm::normalize(span));
    series.grid.spacing[2] = glm::length(span) / static_cast<double>(series.frames.size() - 1);
    if (dot(direction, series.grid.axes[2]) < std::cos(0.1 * std::numbers::pi / 180)) series.grid.axes[2] = direction;
}

}  // namespace

DicomSeries assemble_series(const std::vector<DicomFrame>& frames, const OpenOptions& options) {
    DicomSeries series;
    choose_stack(series, stacks_of(frames), options.series);
    std::ranges::stable_sort(series.frames, {},
                             [](const DicomFrame& frame) { return std::tuple(frame.instance_number, frame.index); });

    const DicomFrame first = series.frames.front();
    Grid& grid = series.grid;
    if (first.spacing) {
        grid.physical = true;
        grid.spacing = {(*first.spacing)[0], (*first.spacing)[1], first.thickness.value_or(1)};
    }
    if (first.orientation) {
        const auto& [along_row, along_column] = *first.orientation;
        const Vector3 normal = cross(along_row, along_column);
        grid.axes = {along_row, along_column, without_negative_zero(glm::normalize(normal))};
        grid.oriented = true;
    }

    // The frames of an old multi-frame file all carry the position of the first.
    const auto is_placed = [&](const DicomFrame& frame) {
        return frame.position && (frame.index != 1 || frame.file != first.file || frame.position != first.position);
    };
    if (grid.oriented && std::ranges::all_of(series.frames, is_placed)) {
        order_by_position(series, options.time.value_or(0));
    } else if (series.frames.size() > 1) {
        series.warnings.emplace_back(
            "The images state no positions, so they were stacked in the order of their numbers.");
    }
    grid.origin = position_of(series.frames.front());
    grid.size = {first.pixels.columns, first.pixels.rows, std::ssize(series.frames)};
    if (!grid.spans_space()) throw Error("the positions of its slices do not form a volume");
    if (first.has_palette)
        series.warnings.emplace_back("The images have a colour palette; its indices were used as the values.");
    if (first.pixels.bits_allocated == 64)
        series.warnings.emplace_back("The file's 64-bit values were rounded to float32.");
    series.choices.channels = std::max(first.pixels.samples, 1);
    series.choices.take(options, series.warnings);
    return series;
}

}  // namespace voxwright
