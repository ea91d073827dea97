#include "render/presets.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/embedded.hpp"
#include "core/error.hpp"
#include "core/hounsfield.hpp"
#include "core/io/files.hpp"
#include "core/io/own_format.hpp"
#include "core/text.hpp"

namespace voxwright {

namespace {

constexpr OwnFormat preset_format{.noun = "preset", .version = 1};

Preset preset_from(const Json& stored, const std::string& name) {
    const auto window = stored.at("window").get<std::array<double, 2>>();
    Preset preset{name, stored.value("title", name), {.transfer = {.points = {}}, .window = {window[0], window[1]}}};
    std::vector<TransferPoint>& points = preset.look.transfer.points;
    for (const Json& entry : stored.at("points")) {
        const TransferPoint& point = points.emplace_back(TransferPoint{
            entry.at("value").get<double>(), entry.at("colour").get<Colour>(), entry.at("opacity").get<double>()});
        const auto [least, most] =
            std::minmax<double>({point.colour[0], point.colour[1], point.colour[2], point.opacity});
        if (least < 0 || most > 1) throw Error("colours and opacities must be from 0 to 1");
    }
    if (points.size() < 2 || !std::ranges::is_sorted(points, {}, &TransferPoint::value)) {
        throw Error("it needs two points or more, by rising value");
    }
    if (preset.look.window.width() <= 0) throw Error("its window must run from a lower value to a higher");
    return preset;
}

Preset parse_preset(const std::string& text, const std::string& name) {
    Preset preset;
    preset_format.read(text, name, [&](const Json& stored) { preset = preset_from(stored, name); });
    return preset;
}

}  // namespace

const std::vector<Preset>& built_in_presets() {
    static const std::vector<Preset> presets = [] {
        std::vector<Preset> found;
        for (const auto& [path, text] : embedded_files()) {
            if (path.starts_with("resources/presets/"))
                found.push_back(parse_preset(std::string(text), Path(path).stem()));
        }
        return found;
    }();
    return presets;
}

Preset find_preset(const std::string& name_or_path) {
    std::vector<std::string> names;
    for (const Preset& preset : built_in_presets()) {
        if (preset.name == name_or_path) return preset;
        names.push_back(preset.name);
    }
    if (name_or_path.find_first_of("./") == std::string::npos && !std::filesystem::exists(name_or_path)) {
        throw UsageError("There is no preset '{}'; give a file, or one of {}.", name_or_path, list_alternatives(names));
    }
    const std::string text = read_text(name_or_path);
    try {
        return parse_preset(text, name_or_path);
    } catch (const Error& cause) {
        throw Error("Cannot draw, since {}.", cause.what());
    }
}

Look automatic_look(const Histogram& histogram) {
    if (looks_like_hounsfield(histogram)) return find_preset("ct-bone").look;

    // In a scan that is nearly all background, the few other voxels are the subject.
    ValueRange bulk = histogram.bulk(1e-3);
    const double split = histogram.split();
    if (split <= bulk.low || split >= bulk.high) bulk = histogram.range;
    const double below = split - bulk.low;
    const double above = bulk.high - split;
    const double ramp = std::min(below, above);
    return {.transfer = {{{split - 0.3 * ramp, {0.62F, 0.42F, 0.30F}, 0},
                          {split + 0.3 * ramp, {0.90F, 0.78F, 0.62F}, 0.5},
                          {bulk.high, {1, 0.98F, 0.93F}, 0.9}}},
            .window = bulk};
}

Look diverging_look(const Histogram& histogram) {
    const ValueRange bulk = histogram.bulk(2e-3);
    const double reach = std::max(std::abs(bulk.low), std::abs(bulk.high));
    constexpr Colour blue{0.25F, 0.55F, 1};
    constexpr Colour orange{1, 0.55F, 0.2F};
    return {
        .transfer = {{{-reach, blue, 0.7}, {-0.35 * reach, blue, 0}, {0.35 * reach, orange, 0}, {reach, orange, 0.7}}},
        .window = {-reach, reach},
        .diverges = true};
}

}  // namespace voxwright
