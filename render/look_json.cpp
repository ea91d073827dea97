#include "render/look_json.hpp"

#include <algorithm>
#include <cmath>

#include <nlohmann/json.hpp>

#include "core/error.hpp"

namespace voxwright {

namespace {

ValueRange range_from(const Json& stored) {
    const ValueRange range{stored.at(0).get<double>(), stored.at(1).get<double>()};
    if (range.width() <= 0 || range.low < -1e38 || range.high > 1e38)
        throw Error("a range must run from a lower value to a higher");
    return range;
}

void check_shares(std::initializer_list<double> shares) {
    if (!std::ranges::all_of(shares, [](double share) { return share >= 0 && share <= 1; }))
        throw Error("colours and opacities must be from 0 to 1");
}

}  // namespace

void check_transfer(const TransferFunction& transfer) {
    const auto& points = transfer.points;
    if (points.size() < 2 || !std::ranges::is_sorted(points, {}, &TransferPoint::value))
        throw Error("it needs two points or more, in ascending order of value");
    if (points.front().value < -1e38 || points.back().value > 1e38) throw Error("a value is too large");
    for (const auto& [value, colour, opacity] : points) check_shares({colour[0], colour[1], colour[2], opacity});
    for (const auto& [values, gradients, colour, opacity] : transfer.regions)
        check_shares({colour[0], colour[1], colour[2], opacity});
    for (const GradientPoint& point : transfer.gradient_points) check_shares({point.share});
    if (transfer.regions.size() > TransferFunction::most_regions)
        throw Error("it has more than {} regions", TransferFunction::most_regions);
    if (transfer.gradient_points.size() > TransferFunction::most_gradient_points ||
        !std::ranges::is_sorted(transfer.gradient_points, {}, &GradientPoint::gradient)) {
        throw Error("it may have up to {} gradient points, in ascending order of gradient",
                    TransferFunction::most_gradient_points);
    }
    if (transfer.layer.value_or(1) <= 0) throw Error("its layer must be thicker than 0");
}

Json json_of(const TransferFunction& transfer) {
    Json stored;
    for (const auto& [value, colour, opacity] : transfer.points)
        stored["points"].push_back({{"value", value}, {"colour", colour}, {"opacity", opacity}});
    for (const auto& [values, gradients, colour, opacity] : transfer.regions) {
        stored["regions"].push_back({{"values", {values.low, values.high}},
                                     {"gradients", {gradients.low, gradients.high}},
                                     {"colour", colour},
                                     {"opacity", opacity}});
    }
    for (const auto& [gradient, share] : transfer.gradient_points)
        stored["gradient_points"].push_back({{"gradient", gradient}, {"share", share}});
    if (transfer.layer) stored["layer"] = *transfer.layer;
    return stored;
}

TransferFunction transfer_from(const Json& stored) {
    TransferFunction transfer{.points = {}};
    for (const Json& point : stored.at("points")) {
        transfer.points.push_back(
            {point.at("value").get<double>(), point.at("colour").get<Colour>(), point.at("opacity").get<double>()});
    }
    for (const Json& region : stored.value("regions", Json::array())) {
        transfer.regions.push_back({range_from(region.at("values")), range_from(region.at("gradients")),
                                    region.at("colour").get<Colour>(), region.at("opacity").get<double>()});
    }
    for (const Json& point : stored.value("gradient_points", Json::array())) {
        transfer.gradient_points.push_back({point.at("gradient").get<double>(), point.at("share").get<double>()});
    }
    if (stored.contains("layer")) transfer.layer = stored.at("layer").get<double>();
    check_transfer(transfer);
    return transfer;
}

Json json_of(const Look& look) {
    Json stored{{"window", {look.window.low, look.window.high}}};
    if (look.diverges) stored["diverges"] = true;
    if (look.colour_map != ColourMap::grey)
        stored["colour_map"] = colour_map_names.at(static_cast<std::size_t>(look.colour_map));
    if (look.iso) stored["iso"] = *look.iso;
    if (look.projection) stored["projection"] = {look.projection->low, look.projection->high};
    stored.update(json_of(look.transfer));
    return stored;
}

Look look_from(const Json& stored) {
    Look look{transfer_from(stored), range_from(stored.at("window")), stored.value("diverges", false)};
    look.colour_map = ColourMap(choice_from(stored.value("colour_map", Json("grey")), colour_map_names));
    if (stored.contains("iso")) look.iso = stored.at("iso").get<double>();
    if (stored.contains("projection")) look.projection = range_from(stored.at("projection"));
    return look;
}

}  // namespace voxwright
