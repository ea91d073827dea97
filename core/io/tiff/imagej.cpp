#include "core/io/tiff/imagej.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/io/stated_details.hpp"
#include "core/io/stated_drops.hpp"
#include "core/io/stated_kind.hpp"
#include "core/io/stated_sample.hpp"
#include "core/io/tiff/tiff_writer.hpp"

namespace voxwright {

namespace {

/// The lines "key=value" of a description.
class ImageJProperties {
public:
    explicit ImageJProperties(std::string_view description) {
        for (std::string_view line : split(description, '\n')) {
            line = line.substr(0, line.find_last_not_of(" \r") + 1);
            if (const std::size_t equals = line.find('='); equals != std::string_view::npos)
                values_[line.substr(0, equals)] = line.substr(equals + 1);
        }
    }

    [[nodiscard]] std::string_view text(std::string_view key, std::string_view otherwise = "") const {
        const auto found = values_.find(key);
        return found != values_.end() && !found->second.empty() ? found->second : otherwise;
    }

    [[nodiscard]] bool has(std::string_view key) const { return !text(key).empty(); }

    [[nodiscard]] double number(std::string_view key, double otherwise) const {
        if (!has(key)) return otherwise;
        const auto value = parse_number(text(key));
        if (!value) throw Error("its ImageJ description is damaged: '{}' is not a number", key);
        return *value;
    }

    /// Three numbers for each, with spaces between them.
    [[nodiscard]] std::vector<Vector3> vectors(std::string_view key, std::size_t count) const {
        std::vector<Vector3> all(count);
        const auto words = split(text(key), ' ');
        for (std::size_t i = 0; i < 3 * count; ++i) {
            const auto value = words.size() == 3 * count ? parse_number(words[i]) : std::nullopt;
            if (!value) throw Error("its ImageJ description is damaged: '{}' needs {} numbers", key, 3 * count);
            all[i / 3][static_cast<int>(i % 3)] = *value;
        }
        return all;
    }

    [[nodiscard]] std::int64_t count(std::string_view key) const {
        return std::llround(std::clamp<double>(number(key, 1), 1, 1 << 30));
    }

private:
    std::map<std::string_view, std::string_view> values_;
};

PlaneOrder imagej_order(const ImageJProperties& properties, const TiffStack& stack, Warnings& warnings) {
    using Role = ArrayLayout::Role;
    const std::int64_t samples = stack.pixels().samples;
    const std::int64_t images = properties.count("images") > 1 ? properties.count("images") : stack.pages();
    const std::int64_t channels = properties.count("channels");
    const std::int64_t times = properties.count("frames");
    const std::int64_t slices =
        properties.has("slices") ? properties.count("slices") : std::max<std::int64_t>(images / channels / times, 1);
    PlaneOrder order{{{samples, Role::channel}, {channels, Role::channel}, {slices}, {times, Role::time}}};
    if (order.planes() / samples >= stack.pages()) return order;
    if (channels * times == 1) return stack.page_order();
    warnings.emplace_back(fmt::format("The description covers only {} of the {} pages; the others were skipped.",
                                      order.planes() / samples, stack.pages()));
    return order;
}

/// ImageJ leaves out a distance of 1 unit, which is also what a stack has whose distance was never set.
void assume_imagej_depth(std::string_view unit, Planes& planes) {
    constexpr double most_anisotropy = 50;
    const auto depth = stated_length(1, unit, planes.header.warnings);
    const auto width = planes.spacing[0];
    if (!depth || !width) return;
    if (planes.size[2] == 1) {
        planes.spacing[2] = depth;
    } else if (*depth < 10 && *depth < *width * most_anisotropy && *width < *depth * most_anisotropy) {
        planes.spacing[2] = depth;
        planes.header.warnings.emplace_back(
            fmt::format("No distance between slices is stated, so ImageJ's default of {:g} mm was used.", *depth));
    }
}

void read_imagej_spacing(const ImageJProperties& properties, const TiffResolution& resolution, bool is_slice,
                         Planes& planes) {
    Warnings& warnings = planes.header.warnings;
    const std::string_view unit = properties.text("unit");
    const std::string_view depth_unit = properties.text("zunit", unit);
    // A distance that is no number, such as NaN, counts as none.
    const double depth = parse_number(properties.text("spacing")).value_or(0);
    for (const int axis : {0, 1}) {
        const std::string_view own = axis == 1 ? properties.text("yunit", unit) : unit;
        planes.spacing.at(axis) = stated_length(resolution.pixel_size.at(axis),
                                                resolution.unit == "cm" && own == "um" ? "cm" : own, warnings);
    }
    const bool is_inches = depth_unit.starts_with("inch");
    if (!is_inches || depth != 1) planes.spacing[2] = stated_length(depth, depth_unit, warnings);
    if (unit.empty() && resolution.is_metric()) read_resolution(resolution, planes);
    const auto width = planes.spacing[0];
    if (planes.spacing[2]) return;
    if (!width) {
        if (depth != 0 && depth != 1)
            warnings.emplace_back("The distance between slices has no known unit, so lengths are in voxels.");
    } else if ((is_inches || unit == "cm") && is_printing_resolution(*width)) {
        // ImageJ turns the print setting of the pictures that it stacks into a calibration.
        planes.spacing = {};
        warnings.emplace_back(fmt::format(
            "The resolution of {:.5g} dpi was taken for a print setting, so lengths are in voxels.", 25.4 / *width));
    } else if (!is_slice && !properties.has("spacing")) {
        assume_imagej_depth(depth_unit, planes);
    }
}

void read_orientation(const ImageJProperties& properties, Grid& grid) {
    const std::vector<Vector3> axes = properties.vectors(axes_key, 3);
    grid.axes = {axes[0], axes[1], axes[2]};
    grid.origin = properties.vectors(origin_key, 1).front();
    grid.oriented = true;
    const auto is_unit = [](const Vector3& axis) { return std::abs(glm::length(axis) - 1) < 1e-3; };
    if (!grid.spans_space() || !std::ranges::all_of(axes, is_unit))
        throw Error("its ImageJ description is damaged: '{}' holds no three directions", axes_key);
}

/// ImageJ's calibration function, which gives the value that a stored one stands for.
struct ImageJCalibration {
    enum Function { line, poly2, poly3, poly4, exponential, power, rodbard = 7, none = 20 };

    int function = none;
    std::array<double, 5> c{};
    bool clips_at_zero = false;

    [[nodiscard]] bool is_known() const { return (function >= line && function <= power) || function == rodbard; }

    [[nodiscard]] double operator()(double x) const {
        double value = 0;
        if (function == exponential) {
            value = c[0] * std::exp(c[1] * x);
        } else if (function == power) {
            value = x == 0 ? 0 : c[0] * std::pow(x, c[1]);
        } else if (function == rodbard) {
            value = c[3] + (c[0] - c[3]) / (1 + (x == 0 ? 0 : std::pow(x / c[2], c[1])));
        } else {
            for (int degree = function + 1; degree >= 0; --degree) value = value * x + c.at(degree);
        }
        return clips_at_zero ? std::max(value, 0.0) : value;
    }
};

/// The compiler vectorises a loop of fixed length.
template <typename From, typename Convert>
void convert_in_place(std::span<From> values, Convert convert) {
    constexpr std::size_t piece = 256;
    for (; values.size() >= piece; values = values.subspan(piece)) {
        for (std::size_t i = 0; i < piece; ++i) values[i] = std::bit_cast<From>(convert(values[i]));
    }
    for (From& value : values) value = std::bit_cast<From>(convert(value));
}

/// Passes each value of the planes through `convert`, which gives a `To` for a `From`.
template <typename From, typename To, typename Convert>
void convert_planes(Planes& planes, VoxelType type, Convert convert) {
    planes.type = StoredType::of(type);
    planes.read = [read = std::move(planes.read), convert](const PlaneIndex& plane) {
        std::vector<std::byte> stored = read(plane);
        if constexpr (sizeof(From) == sizeof(To)) {
            convert_in_place(writable_voxels_in<From>(stored), convert);
            return stored;
        } else {
            std::vector<std::byte> values(stored.size() / sizeof(From) * sizeof(To));
            std::ranges::transform(voxels_in<From>(stored), writable_voxels_in<To>(values).begin(), convert);
            return values;
        }
    };
}

template <typename From>
void calibrate_planes(Planes& planes, const ImageJCalibration& calibration) {
    // ImageJ holds signed values with this added, and calibrates those.
    constexpr double shift = std::is_signed_v<From> ? 32768 : 0;
    const auto fits_int16 = [&](double stored) {
        const double value = calibration(stored);
        return value >= INT16_MIN && value <= INT16_MAX && value == std::floor(value);
    };
    const bool is_line = calibration.function == ImageJCalibration::line && !calibration.clips_at_zero;
    if (is_line && calibration.c[0] + shift == 0 && calibration.c[1] == 1) return;
    if (is_line && fits_int16(0) && fits_int16(1) && fits_int16(sizeof(From) == 1 ? UINT8_MAX : UINT16_MAX)) {
        const auto slope = static_cast<int>(calibration.c[1]);
        const auto intercept = static_cast<int>(calibration(shift));
        return convert_planes<From, std::int16_t>(planes, VoxelType::int16, [=](From stored) {
            return static_cast<std::int16_t>(stored * slope + intercept);
        });
    }
    convert_planes<From, float>(planes, VoxelType::float32,
                                [=](From stored) { return static_cast<float>(calibration(stored + shift)); });
}

/// ImageJ writes letters outside ASCII as Java does, such as "\\u00B5".
std::string without_java_escapes(std::string_view text) {
    if (text.find("\\u") == std::string_view::npos) return std::string(text);
    // JSON has the same escapes.
    const auto parsed = nlohmann::json::parse(fmt::format("\"{}\"", text), nullptr, false);
    return parsed.is_string() ? parsed.get<std::string>() : std::string(text);
}

void read_imagej_calibration(const ImageJProperties& properties, Planes& planes) {
    ImageJCalibration calibration{
        .function = static_cast<int>(std::clamp(properties.number("cf", ImageJCalibration::none), -1.0, 100.0)),
        .clips_at_zero = properties.text("zeroclip") == "true"};
    planes.header.value_unit = stated_value_unit(without_java_escapes(properties.text("vunit")));
    // ImageJ calibrates only 8 and 16 bits.
    if (calibration.function == ImageJCalibration::none || planes.type.bytes > 2) return;
    if (!calibration.is_known() || !properties.has("c0") || !properties.has("c1") ||
        planes.type == StoredType::of(VoxelType::int8)) {
        planes.header.value_unit.clear();
        planes.header.warnings.emplace_back(fmt::format(
            "ImageJ's calibration function {} is not supported, so the values are as stored.", calibration.function));
        return;
    }
    for (std::size_t i = 0; i < calibration.c.size(); ++i)
        calibration.c.at(i) = properties.number(fmt::format("c{}", i), 0);
    if (planes.type.bytes == 1) return calibrate_planes<std::uint8_t>(planes, calibration);
    if (planes.type == StoredType::of(VoxelType::int16)) return calibrate_planes<std::int16_t>(planes, calibration);
    calibrate_planes<std::uint16_t>(planes, calibration);
}

/// The colour that a lookup table fades to from black. One that passes through several, such as Fire, has none.
std::optional<Colour> colour_of_lut(const std::string& lut) {
    constexpr std::size_t levels = 256;
    Colour colour{};
    for (std::size_t part = 0; part < colour.size(); ++part) {
        const auto level = [&](std::size_t index) {
            return static_cast<float>(static_cast<std::uint8_t>(lut.at(part * levels + index))) / 255;
        };
        colour.at(part) = level(levels - 1);
        if (level(0) > 0.1F || std::abs(level(levels / 2) - level(levels - 1) / 2) > 0.25F) return std::nullopt;
    }
    return colour;
}

void read_imagej_choices(const ImageJProperties& properties, const TiffStack& stack, Choices& choices) {
    choices.seconds_between_times = stated_seconds(parse_number(properties.text("finterval")).value_or(0),
                                                   without_java_escapes(properties.text("tunit", "s")));
    if (stack.pixels().samples > 1) return;
    std::vector<Choices::Channel>& details = choices.channel_details;
    for (const std::string& lut : stack.imagej_luts()) details.push_back({.colour = colour_of_lut(lut)});
    if (!details.empty() || choices.channels < 2 ||
        (properties.text("mode") != "composite" && properties.text("mode") != "color"))
        return;
    // Without tables, ImageJ gives the channels these colours.
    for (const std::uint32_t rgb : {0xff0000, 0x00ff00, 0x0000ff, 0xffffff, 0x00ffff, 0xff00ff, 0xffff00}) {
        if (std::ssize(details) < choices.channels) details.push_back({.colour = colour_of_rgb(rgb)});
    }
}

std::int8_t narrowed_to_int8(std::int16_t value) {
    if (value < INT8_MIN || value > INT8_MAX)
        throw Error("its description has {}=int8, but it holds the value {}", narrow_type_key, value);
    return static_cast<std::int8_t>(value);
}

}  // namespace

Planes imagej_planes(const TiffStack& stack, bool is_slice) {
    const ImageJProperties properties(stack.description());
    Warnings warnings;
    Planes planes = stack.planes(is_slice ? stack.page_order() : imagej_order(properties, stack, warnings));
    planes.header.warnings = std::move(warnings);
    state_kind(planes.header, kind_named(properties.text(kind_key)));
    if (!is_slice) state_drops(planes.header, properties.text(dropped_key));
    read_imagej_spacing(properties, stack.resolution(), is_slice, planes);
    for (const int axis : {0, 1, 2})
        planes.origin_index[axis] = std::clamp(properties.number(fmt::format("{}origin", "xyz"[axis]), 0), -1e15, 1e15);
    if (!is_slice && properties.has(axes_key)) read_orientation(properties, planes.header.grid);
    planes.header.grid.size = planes.size;
    if (!is_slice) state_sample(planes.header, properties.text(sample_key));
    read_imagej_calibration(properties, planes);
    read_imagej_choices(properties, stack, planes.choices);
    if (properties.text(narrow_type_key) == "int8" && planes.type == StoredType::of(VoxelType::int16))
        convert_planes<std::int16_t, std::int8_t>(planes, VoxelType::int8, narrowed_to_int8);
    return planes;
}

}  // namespace voxwright
