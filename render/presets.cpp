#include "render/presets.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "core/embedded.hpp"
#include "core/error.hpp"
#include "core/hounsfield.hpp"
#include "core/io/files/files.hpp"
#include "core/io/own_format.hpp"
#include "core/text.hpp"
#include "render/foreign_presets.hpp"
#include "render/look_json.hpp"

namespace voxwright {

namespace {

constexpr OwnFormat preset_format{.noun = "preset", .version = 1};

constexpr std::array<std::string_view, 3> scale_names{"values", "range", "split"};

/// Bone in 3D. The slices show soft tissue, unless much of the body is bone, as in a head or a hand.
Look look_for_ct(const Histogram& histogram) {
    double body = 0;
    double bone = 0;
    for (std::size_t bin = 0; bin < histogram.counts.size(); ++bin) {
        if (histogram.edge(bin) > -200) body += histogram.counts[bin];
        if (histogram.edge(bin) > 400) bone += histogram.counts[bin];
    }
    Look look = find_preset("ct-bone").look;
    if (bone < 0.1 * body) look.window = {-160, 240};
    return look;
}

}  // namespace

Look Preset::look_for(const Histogram& histogram) const {
    if (scale == Scale::values) return look;
    const Landmarks marks(histogram);
    const double middle = scale == Scale::split ? marks.split : marks.bulk.at(0.5);
    const auto place = [&](double& value) {
        value = std::lerp(middle, value < 0.5 ? marks.bulk.low : marks.bulk.high, std::abs(2 * value - 1));
    };
    Look placed = look;
    for (TransferPoint& point : placed.transfer.points) place(point.value);
    for (TransferRegion& region : placed.transfer.regions) {
        for (double* end : {&region.values.low, &region.values.high}) place(*end);
    }
    for (double* end : {&placed.window.low, &placed.window.high}) place(*end);
    if (placed.iso) place(*placed.iso);
    return placed;
}

Preset parse_preset(const std::string& text, const std::string& name) {
    if (auto foreign = parse_foreign_preset(text, name)) return std::move(*foreign);
    Preset preset;
    preset_format.read(text, name, [&](const Json& stored) {
        preset = {name, stored.value("title", name), look_from(stored),
                  Preset::Scale(choice_from(stored.value("scale", Json("values")), scale_names))};
    });
    return preset;
}

void write_preset(const Path& path, const Look& look) {
    if (lower_case(path.extension().string()) == ".vp") {
        if (!look.transfer.regions.empty())
            throw Error("Cannot write '{}': 3D Slicer's format holds no regions; use .json.", path.string());
        return write_text(path, slicer_text(look.transfer));
    }
    Json stored = preset_format.start();
    stored["title"] = path.stem().string();
    stored.update(json_of(look));
    write_text(path, json_text(stored));
}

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
        throw Error("Cannot load the preset: {}.", cause.what());
    }
}

Look automatic_look(const Histogram& histogram) {
    if (looks_like_hounsfield(histogram)) return look_for_ct(histogram);

    const auto [bulk, split] = Landmarks(histogram);
    const double below = split - bulk.low;
    const double above = bulk.high - split;
    const double ramp = std::min(below, above);
    return {.transfer = {{{split - 0.3 * ramp, {0.80F, 0.66F, 0.52F}, 0},
                          {split + 0.3 * ramp, {0.93F, 0.85F, 0.72F}, 0.5},
                          {bulk.high, {1, 0.98F, 0.93F}, 0.9}}},
            .window = bulk};
}

}  // namespace voxwright
