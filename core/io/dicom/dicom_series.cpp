#include "core/io/dicom/dicom_series.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "core/error.hpp"
#include "core/io/dicom/dicom_positions.hpp"
#include "core/io/dicom/dicom_stacks.hpp"
#include "core/io/dicom/dicom_volumes.hpp"
#include "core/text.hpp"

namespace voxwright {

namespace {

std::string size_of_stack(const FrameStack& stack) {
    const DicomFrame& first = stack.frames.front();
    return fmt::format("{}{}{} image{} of {} × {}", stack.part, stack.part.empty() ? "" : ", ", stack.frames.size(),
                       stack.frames.size() > 1 ? "s" : "", first.columns(), first.rows());
}

/// Describes a stack for error messages, which end up in reports and logs. It omits the patient ID, and any description
/// that contains one.
std::string describe_anonymously(const FrameStack& stack, const std::vector<FrameStack>& all) {
    const std::string& description = stack.frames.front().description;
    const auto is_quoted = [&](const FrameStack& other) {
        const std::string& patient = other.frames.front().context.front();
        return !patient.empty() && lower_case(description).find(lower_case(patient)) != std::string::npos;
    };
    return (description.empty() || std::ranges::any_of(all, is_quoted) ? "" : description + ", ") +
           size_of_stack(stack);
}

/// The patient, date and modality are included only if they differ between the stacks.
std::string describe_stack(const FrameStack& stack, const std::vector<FrameStack>& all) {
    const DicomFrame& first = stack.frames.front();
    constexpr std::array prefixes{"patient ", "", ""};
    std::string text;
    for (std::size_t i = 0; i < prefixes.size(); ++i) {
        const std::string& own = first.context.at(i);
        const auto differs = [&](const FrameStack& other) { return other.frames.front().context.at(i) != own; };
        if (!own.empty() && std::ranges::any_of(all, differs)) text += prefixes.at(i) + own + ", ";
    }
    if (!first.description.empty()) text += first.description + ", ";
    return text + size_of_stack(stack);
}

void choose_stack(DicomSeries& series, const std::vector<FrameStack>& stacks, const std::string& wanted) {
    std::vector<Choices::Series>& listed = series.choices.series;
    std::map<int, int> numbered;
    std::optional<std::size_t> chosen;
    for (const FrameStack& stack : stacks) {
        const DicomFrame& first = stack.frames.front();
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
            stacks, [&](const FrameStack& stack) { return stack.frames.front().context.front() == wanted; });
        throw Error("it has no {}, but {}", is_patient ? "such series" : fmt::format("series '{}'", wanted),
                    list_alternatives(titles));
    }
    std::swap(listed.front(), listed[*chosen]);
    for (std::size_t i = 1; i < named; ++i) titles.push_back(listed[i].title);
    series.frames = stacks[*chosen].frames;
    if (listed.size() == 1) return;
    series.warnings.emplace_back(
        fmt::format("There are {} series or orientations; series {} was taken, and --series picks {}.", listed.size(),
                    listed.front().title, list_alternatives(titles)),
        Warning::Kind::choice);
}

void place_slices(DicomSeries& series) {
    series.positions = regular_positions(series.frames);
    if (series.frames.size() == 1) return;
    const Vector3 span = series.positions.back() - series.positions.front();
    const Vector3 direction = without_negative_zero(glm::normalize(span));
    series.grid.spacing[2] = glm::length(span) / static_cast<double>(series.frames.size() - 1);
    if (dot(direction, series.grid.axes[2]) < std::cos(0.1 * std::numbers::pi / 180)) series.grid.axes[2] = direction;
}

void warn_of_pixels(const DicomFrame& frame, Warnings& warnings) {
    if (frame.has_palette)
        warnings.emplace_back("The images have a colour palette; its indices were used as the values.");
    if (frame.pixels.bits_allocated == 64) warnings.emplace_back("The file's 64-bit values were rounded to float32.");
    if (frame.is_inverted) {
        warnings.emplace_back("The images are MONOCHROME1, so the least value is shown as white; the values are kept.");
    }
    if (frame.tile && !frame.tile->states_direction) {
        warnings.emplace_back(
            "The mosaic has no Siemens CSA header to tell the direction of its slices, so the volume may be mirrored.");
    }
}

void warn_of_zero_slopes(const std::vector<DicomFrame>& frames, Warnings& warnings) {
    const auto first = std::ranges::find_if(frames, &DicomFrame::has_zero_slope);
    if (first == frames.end()) return;
    warnings.emplace_back(fmt::format("The rescale slope is 0 in {} of the {} slices, {}.",
                                      std::ranges::count_if(frames, &DicomFrame::has_zero_slope), frames.size(),
                                      first->slope == 0 ? "which marks them as empty" : "and was taken as 1"));
}

}  // namespace

DicomSeries choose_series(const std::vector<FrameStack>& stacks, const std::string& wanted) {
    DicomSeries series;
    choose_stack(series, stacks, wanted);
    return series;
}

void assemble_volume(DicomSeries& series, const OpenOptions& options) {
    const bool is_placed = std::ranges::all_of(series.frames, &DicomFrame::is_placed);
    choose_dicom_volume(series, options);
    const DicomFrame& first = series.frames.front();
    Grid& grid = series.grid;
    grid.origin = first.position.value_or(Vector3{});
    grid.size = {first.columns(), first.rows(), std::ssize(series.frames)};
    if (first.spacing) {
        grid.physical = true;
        grid.spacing = {(*first.spacing)[0], (*first.spacing)[1], first.step().value_or(1)};
    }
    if (first.orientation) {
        grid.axes = {(*first.orientation)[0], (*first.orientation)[1], first.normal()};
        grid.oriented = true;
    }
    if (is_placed) {
        place_slices(series);
    } else if (series.frames.size() > 1) {
        series.warnings.emplace_back(
            "The images state no positions, so they were stacked in the order of their numbers.");
    }
    if (!grid.spans_space()) throw Error("the positions of its slices do not form a volume");
    warn_of_pixels(first, series.warnings);
    warn_of_zero_slopes(series.frames, series.warnings);
}

}  // namespace voxwright
