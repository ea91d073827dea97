#include "render/foreign_presets.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/text.hpp"
#include "render/look_json.hpp"

namespace voxwright {

namespace {

using Points = std::vector<TransferPoint>;

/// VTK keeps colour and opacity as two functions, each with its own points.
struct Curves {
    Points colours;
    Points opacities;
    Points gradient_shares;
};

Points colours_in(const std::vector<double>& numbers) {
    if (numbers.size() % 4 != 0) throw Error("each of its colours needs four numbers");
    Points points;
    for (std::size_t i = 0; i < numbers.size(); i += 4) {
        const auto channel = [&](std::size_t k) { return static_cast<float>(std::clamp(numbers[i + k], -1.0, 2.0)); };
        points.push_back({numbers[i], {channel(1), channel(2), channel(3)}});
    }
    return points;
}

/// VTK's midpoint is where the opacity is halfway to that of the next point. Full sharpness makes it a step.
Points opacities_in(const std::vector<double>& numbers, std::size_t stride) {
    if (numbers.size() % stride != 0) throw Error("each of its opacities needs {} numbers", stride);
    Points points;
    for (std::size_t i = 0; i < numbers.size(); i += stride) {
        points.push_back({.value = numbers[i], .opacity = numbers[i + 1]});
        if (stride < 4 || i + 4 == numbers.size() || (numbers[i + 2] == 0.5 && numbers[i + 3] == 0)) continue;
        const double middle = std::lerp(numbers[i], numbers[i + 4], std::clamp(numbers[i + 2], 0.0, 1.0));
        const double sharpness = std::clamp(numbers[i + 3], 0.0, 1.0);
        points.push_back({.value = std::lerp(numbers[i], middle, sharpness), .opacity = numbers[i + 1]});
        points.push_back({.value = middle, .opacity = (numbers[i + 1] + numbers[i + 5]) / 2});
        points.push_back({.value = std::lerp(numbers[i + 4], middle, sharpness), .opacity = numbers[i + 5]});
    }
    return points;
}

Look joined(const Curves& curves) {
    if (curves.colours.empty() || curves.opacities.empty()) throw Error("it has no colours or no opacities");
    for (const Points* points : {&curves.colours, &curves.opacities}) {
        if (!std::ranges::is_sorted(*points, {}, &TransferPoint::value))
            throw Error("its points are not in ascending order");
    }
    Look look{{.points = {}}};
    Points& points = look.transfer.points;
    for (const TransferPoint& point : curves.opacities)
        points.push_back({point.value, TransferFunction{curves.colours}.at(point.value).colour, point.opacity});
    for (const TransferPoint& point : curves.colours) {
        if (std::ranges::binary_search(curves.opacities, point.value, {}, &TransferPoint::value)) continue;
        points.push_back({point.value, point.colour, TransferFunction{curves.opacities}.at(point.value).opacity});
    }
    std::ranges::stable_sort(points, {}, &TransferPoint::value);
    if (std::ranges::any_of(curves.gradient_shares, [](const TransferPoint& point) { return point.opacity != 1; })) {
        for (const TransferPoint& point : curves.gradient_shares)
            look.transfer.gradient_points.push_back({point.value, point.opacity});
    }
    check_transfer(look.transfer);
    look.window = look.transfer.range();
    return look;
}

/// Each list begins with its count of numbers.
std::vector<double> list_in(std::string_view line) {
    std::vector<double> numbers;
    for (const std::string_view word : split(line.substr(0, line.find('\r')), ' ')) {
        if (word.empty()) continue;
        const auto number = parse_number(word);
        if (!number) throw Error("'{}' is not a number", word.substr(0, 20));
        numbers.push_back(*number);
    }
    if (numbers.empty() || numbers.front() != static_cast<double>(numbers.size() - 1))
        throw Error("a list's length does not match its count");
    return {numbers.begin() + 1, numbers.end()};
}

Look from_slicer_text(std::string_view text) {
    const auto lines = split(text, '\n');
    if (lines.size() < 9) throw Error("a volume property of 3D Slicer has nine lines");
    Look look =
        joined({colours_in(list_in(lines[8])), opacities_in(list_in(lines[6]), 2), opacities_in(list_in(lines[7]), 2)});
    look.transfer.layer = 1;
    return look;
}

Look from_slicer_json(const Json& component) {
    const auto opacities = [](const Json& function) {
        std::vector<double> numbers;
        for (const Json& point : function.at("points")) {
            numbers.insert(numbers.end(), {point.at("x").get<double>(), point.at("y").get<double>(),
                                           point.value("midpoint", 0.5), point.value("sharpness", 0.0)});
        }
        return opacities_in(numbers, 4);
    };
    Curves curves{.opacities = opacities(component.at("scalarOpacity"))};
    for (const Json& point : component.at("rgbTransferFunction").at("points"))
        curves.colours.push_back({point.at("x").get<double>(), point.at("color").get<Colour>()});
    if (component.contains("gradientOpacity") && !component.value("disableGradientOpacity", false))
        curves.gradient_shares = opacities(component.at("gradientOpacity"));
    Look look = joined(curves);
    look.transfer.layer = component.value("scalarOpacityUnitDistance", 1.0);
    check_transfer(look.transfer);
    return look;
}

Preset from_paraview(const Json& stored, const std::string& name) {
    Curves curves{colours_in(stored.at("RGBPoints").get<std::vector<double>>()),
                  opacities_in(stored.value("Points", std::vector<double>()), 4)};
    if (curves.colours.size() < 2) throw Error("it needs two colours or more");
    const ValueRange range{curves.colours.front().value, curves.colours.back().value};
    if (curves.opacities.empty()) curves.opacities = {{.value = range.low}, {.value = range.high, .opacity = 1}};
    Preset preset{name, stored.value("Name", name)};
    // ParaView's built-in colour maps run from 0 or -1 to 1, and are stretched over the data range.
    if (range.low >= -1 && range.high <= 1 && range.width() > 0) {
        preset.scale = Preset::Scale::range;
        for (Points* points : {&curves.colours, &curves.opacities}) {
            for (TransferPoint& point : *points) point.value = range.fraction_of(point.value);
        }
    }
    preset.look = joined(curves);
    return preset;
}

}  // namespace

std::optional<Preset> parse_foreign_preset(const std::string& text, const std::string& name) {
    std::optional<Preset> preset;
    reading_json("preset", name, [&] {
        const std::string_view body = std::string_view(text).substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
        if (!body.empty() && body.front() >= '0' && body.front() <= '9') {
            preset = {name, name, from_slicer_text(body)};
            return;
        }
        const Json stored = parse_json(body);
        if (stored.contains("volumeProperties")) {
            preset = {name, name, from_slicer_json(stored.at("volumeProperties").at(0).at("components").at(0))};
        } else if (stored.is_array() || stored.contains("RGBPoints")) {
            preset = from_paraview(stored.is_array() ? stored.at(0) : stored, name);
        }
    });
    return preset;
}

std::string slicer_text(const TransferFunction& transfer) {
    std::vector<double> opacities;
    std::vector<double> colours;
    for (const auto& [value, colour, opacity] : transfer.points) {
        opacities.insert(opacities.end(),
                         {value, transfer.layer ? 1 - std::pow(1 - opacity, 1 / *transfer.layer) : opacity});
        colours.insert(colours.end(), {value, colour[0], colour[1], colour[2]});
    }
    std::vector<double> shares;
    for (const auto& [gradient, share] : transfer.gradient_points) shares.insert(shares.end(), {gradient, share});
    if (shares.empty()) shares = {0, 1, 255, 1};
    const auto list = [](const std::vector<double>& numbers) {
        return fmt::format("{} {:.9g}\n", numbers.size(), fmt::join(numbers, " "));
    };
    // Linear interpolation; shading; diffuse, ambient and specular light; and the specular power.
    return "1\n1\n0.85\n0.16\n0.16\n40\n" + list(opacities) + list(shares) + list(colours);
}

}  // namespace voxwright
