#include "core/io/tiff/shaped_tiff.hpp"

#include <algorithm>
#include <cstring>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace voxwright {

namespace {

constexpr std::int64_t few_channels = 4;

struct ShapedAxis {
    std::int64_t size = 1;
    /// tifffile calls an unknown axis Q.
    char letter = 'Q';
};

/// The slowest first, without those of size 1.
using ShapedAxes = std::vector<ShapedAxis>;

/// An empty object for any other description.
nlohmann::json parse_shaped(const std::string& description) {
    const auto is_shallow = [](int depth, nlohmann::json::parse_event_t, const nlohmann::json&) { return depth < 3; };
    if (!description.starts_with('{') || description.size() > 4 << 20) return nlohmann::json::object();
    nlohmann::json json = nlohmann::json::parse(description, is_shallow, false);
    return json.is_object() && json.contains("shape") && json["shape"].is_array() ? json : nlohmann::json::object();
}

std::string shaped_text(const nlohmann::json& json, const char* key) {
    return json.contains(key) && json[key].is_string() ? json[key].get<std::string>() : "";
}

ShapedAxes shaped_axes(const nlohmann::json& json) {
    constexpr std::size_t most_axes = 32;
    if (!json.contains("shape") || json["shape"].size() > most_axes) return {};
    const nlohmann::json& shape = json["shape"];
    const std::string letters = shaped_text(json, "axes");
    ShapedAxes axes;
    for (std::size_t i = 0; i < shape.size(); ++i) {
        if (!shape[i].is_number_unsigned() || shape[i] < 1 || shape[i] > 1 << 20) return {};
        const char letter = letters.size() == shape.size() ? letters[i] : 'Q';
        const char capital = letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
        if (shape[i] > 1) axes.push_back({shape[i].get<std::int64_t>(), capital == 'I' ? 'Q' : capital});
    }
    return axes;
}

/// Takes the last axis off, if it has this size. An axis of size 1 is not listed.
bool take_last_axis(ShapedAxes& axes, std::int64_t size) {
    if (size == 1) return true;
    if (axes.empty() || axes.back().size != size) return false;
    axes.pop_back();
    return true;
}

/// Names unknown axes in ImageJ's order, TZC, except that a few planes before many are channels.
void name_unknown_axes(ShapedAxes& axes, Warnings& warnings) {
    std::vector<ShapedAxis*> unknown;
    for (ShapedAxis& axis : axes) {
        if (axis.letter == 'Q') unknown.push_back(&axis);
    }
    if (unknown.empty() || std::ranges::count(axes, 'Z', &ShapedAxis::letter) > 0) return;
    if (unknown.size() == 1) {
        unknown[0]->letter = 'Z';
        return;
    }
    std::size_t depth = unknown.size() - 1;
    if (unknown[depth]->size <= few_channels && unknown[depth]->size < unknown[depth - 1]->size)
        unknown[depth--]->letter = 'C';
    unknown[depth]->letter = 'Z';
    if (depth > 0 && (axes.size() > 2 || unknown[0]->size > few_channels)) unknown[0]->letter = 'T';
    std::vector<std::string> named;
    for (ShapedAxis* axis : unknown) {
        if (axis->letter == 'Q') axis->letter = 'C';
        named.push_back(fmt::format("{}={}", axis->letter, axis->size));
    }
    warnings.emplace_back(
        fmt::format("The file does not name its axes, so they were taken as {}.", fmt::join(named, ", ")));
}

PlaneOrder order_of_shaped(const ShapedAxes& axes) {
    using Role = ArrayLayout::Role;
    PlaneOrder order;
    for (std::size_t i = axes.size(); i-- > 0;) {
        const char letter = axes[i].letter;
        const Role other = letter == 'T' ? Role::time : Role::channel;
        order.axes.push_back({axes[i].size, letter == 'Z' || letter == 'Y' || letter == 'X' ? Role::space : other});
    }
    return order;
}

/// tifffile stores an array that ends in a few channels with a page for each row, unless they are colours.
Planes planes_of_row_pages(const TiffStack& stack, const PlaneOrder& outer, std::int64_t rows) {
    using Role = ArrayLayout::Role;
    const Planes pages = stack.planes({{{rows}, {outer.planes()}}});
    const std::int64_t channels = pages.size[0];
    const std::int64_t width = pages.size[1];
    Planes planes{.size = {width, rows, outer.count(Role::space)},
                  .type = pages.type,
                  .choices = {.channels = channels * outer.count(Role::channel), .times = outer.count(Role::time)}};
    planes.read = [=, bytes = pages.type.bytes](const PlaneIndex& plane) {
        const std::int64_t first = rows * outer.place_of({plane.slice, plane.channel / channels, plane.time});
        std::vector<std::byte> values;
        for (std::int64_t y = 0; y < rows; ++y) {
            const std::vector<std::byte> page = pages.read({first + y});
            values.resize((y + 1) * width * bytes);
            for (std::int64_t x = 0; x < width; ++x)
                std::memcpy(&values[(y * width + x) * bytes], &page[(x * channels + plane.channel % channels) * bytes],
                            bytes);
        }
        return values;
    };
    return planes;
}

std::string letters_of_shaped(const ShapedAxes& axes) {
    std::string letters;
    for (const ShapedAxis& axis : axes) letters += axis.letter;
    return letters;
}

/// An unnamed array of volumes whose last axis is short, such as 100 × 512 × 512 × 2, ends in its channels.
void name_trailing_channels(ShapedAxes& axes, Warnings& warnings) {
    const std::size_t count = axes.size();
    if (count < 4 || letters_of_shaped(axes) != std::string(count, 'Q') || axes.back().size > few_channels ||
        axes[count - 2].size <= few_channels)
        return;
    for (std::size_t i = 0; i < 3; ++i) axes[count - 3 + i].letter = "YXC"[i];
    warnings.emplace_back("The file does not name its axes, so the last was taken as channels.");
}

/// Each array that is appended to a file has a description of its own, and the first tells the shape of all.
void add_appended_arrays(PlaneOrder& order, const TiffStack& stack, Warnings& warnings) {
    const std::int64_t described = order.planes() / stack.pixels().samples;
    if (described >= stack.pages()) return;
    if (order.count(ArrayLayout::Role::space) == described) {
        order = stack.page_order();
    } else if (stack.pages() % described == 0) {
        order.axes.push_back({stack.pages() / described});
    } else {
        warnings.emplace_back(fmt::format("The description covers only {} of the {} pages; the others were skipped.",
                                          described, stack.pages()));
    }
}

Planes arrange_shaped(const TiffStack& stack, ShapedAxes axes, bool is_truncated, Warnings& warnings) {
    const TiffPixels& pixels = stack.pixels();
    if (pixels.samples == 1) name_trailing_channels(axes, warnings);
    const std::string letters = letters_of_shaped(axes);
    const std::int64_t interleaved = stack.is_planar() ? 1 : pixels.samples;
    // Another program may have changed the pictures and kept their description.
    if (axes.empty() || !take_last_axis(axes, interleaved) || !take_last_axis(axes, pixels.width) ||
        !take_last_axis(axes, pixels.height))
        return stack.planes(stack.page_order());
    const bool has_row_pages = (letters.ends_with("YXC") || letters.ends_with("YXS")) && pixels.samples == 1 &&
                               axes.size() + 2 == letters.size();
    const std::int64_t rows = has_row_pages ? axes.back().size : 1;
    if (has_row_pages) axes.pop_back();
    if (pixels.samples > interleaved) {
        if (axes.empty() || axes.back().size != pixels.samples) return stack.planes(stack.page_order());
        if (axes.back().letter == 'Q') axes.back().letter = 'S';
    }
    name_unknown_axes(axes, warnings);
    if (has_row_pages) return planes_of_row_pages(stack, order_of_shaped(axes), rows);
    if (letters.find_first_of("ZCT", axes.size()) < letters.size() - (interleaved > 1 ? 1 : 0) ||
        letters.find("XY") != std::string::npos)
        warnings.emplace_back(fmt::format("The axes are {}, but the pages were read as slices in x and y.", letters));
    axes.push_back({interleaved, 'S'});
    PlaneOrder order = order_of_shaped(axes);
    if (order.planes() / pixels.samples > stack.pages() && !is_truncated) {
        warnings.emplace_back("The file has fewer pages than its shape needs, so each page was taken as a slice.");
        return stack.planes(stack.page_order());
    }
    add_appended_arrays(order, stack, warnings);
    return stack.planes(order);
}

}  // namespace

Planes shaped_planes(const TiffStack& stack) {
    const nlohmann::json json = parse_shaped(stack.description());
    Warnings warnings;
    Planes planes = arrange_shaped(stack, shaped_axes(json), json.contains("truncated"), warnings);
    planes.header.warnings = std::move(warnings);
    // These are ImageJ's keys, which scripts also give without asking for its format.
    const std::string unit = shaped_text(json, "unit");
    const TiffResolution& resolution = stack.resolution();
    if (unit.empty() || resolution.is_metric()) {
        read_resolution(resolution, planes);
    } else if (resolution.pixel_size != std::array{1.0, 1.0}) {
        for (const int axis : {0, 1})
            planes.spacing.at(axis) = stated_length(resolution.pixel_size.at(axis), unit, planes.header.warnings);
    }
    if (json.contains("spacing") && json["spacing"].is_number())
        planes.spacing[2] = stated_length(json["spacing"].get<double>(), unit, planes.header.warnings);
    return planes;
}

}  // namespace voxwright
