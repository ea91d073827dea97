#include "app/engine/precompile.hpp"

#include <cmath>

#include "app/engine/catalogue.hpp"
#include "app/engine/device_check.hpp"
#include "app/engine/run.hpp"
#include "core/compute/cache_file.hpp"
#include "core/pipeline/step_text.hpp"
#include "core/pipeline/volume_loading.hpp"

namespace voxwright {

namespace {

constexpr Index3 phantom_size{32, 32, 32};

/// Grains that touch, with some noise.
Volume grainy_phantom(VoxelType type) {
    Volume scan({.type = type, .grid = {.size = phantom_size}, .states_kind = true});
    for (std::int64_t offset = 0; offset < voxel_count(phantom_size); ++offset) {
        const Index3 voxel = voxel_at(offset, phantom_size);
        const bool is_grain = glm::length(glm::mod(centre_of(voxel) + 5.0, 11.0) - 5.0) < 5.2;
        scan.set(voxel, static_cast<double>((is_grain ? 90 : 20) + offset * 7919 % 13));
    }
    return scan;
}

Volume strokes_on(const Volume& phantom) {
    Volume strokes({.kind = Kind::labels, .grid = phantom.header().grid});
    for (std::int64_t x = 0; x < phantom_size[0]; ++x) {
        for (const std::int64_t y : {11, 16}) strokes.set({x, y, y}, phantom.at({x, y, y}) < 60 ? 1 : 2);
    }
    return strokes;
}

std::vector<Recipe> recipes_by_likelihood() {
    const auto of = [](const std::vector<std::string>& steps) { return parse_steps(all_steps(), steps); };
    std::vector<Recipe> recipes{{},
                                of({"gaussian"}),
                                of({"threshold:low=60"}),
                                of({"gaussian:sigma=2"}),
                                of({"median"}),
                                of({"open"}),
                                of({"otsu", "label"}),
                                of({"train:labels=strokes", "classify"}),
                                enabled_steps(recipe_named("particles").entries),
                                of({"otsu", "label", "measure"}),
                                of({"gaussian:sigma=0.5", "gaussian:sigma=0.75"}),
                                of({"open:radius=2"}),
                                of({"open:shape=ball"}),
                                of({"otsu", "open:shape=ball"}),
                                of({"otsu", "close:shape=ball,radius=7"}),
                                of({"median:radius=2"}),
                                of({"median:radius=3"}),
                                of({"bilateral:sigma=2"})};
    for (const Recipe& start : {Recipe(), of({"otsu"}), of({"otsu", "label"})}) {
        for (const Step* step : all_steps()) recipes.emplace_back(start).emplace_back(*step);
    }
    return recipes;
}

}  // namespace

void precompile(Device& device, VoxelType type, const std::function<void(const DeviceVolume&)>& show) {
    const Path stamp = cache_file_for(device.info(), fmt::format("{}.precompiled", name_of(type)));
    if (user_cache_folder().empty() || read_cache_file(stamp)) return;
    const Volume scan = grainy_phantom(type);
    const Volume strokes = strokes_on(scan);
    Input input{{.original = source_of(reader_in_memory(scan))}};
    input.sources.volumes["strokes"] = source_of(reader_in_memory(strokes));
    for (const Recipe& recipe : recipes_by_likelihood()) {
        std::optional<CompiledRun> compiled;
        try {
            compiled.emplace(input, recipe);
        } catch (const Error&) {
            // The step refuses this kind of volume, or has no defaults.
            continue;
        }
        run(device, *compiled, {.use = [&](const Slabs& volume, const Slabs*) {
                show({volume.header, volume.whole()});
            }});
        device.release_idle_memory();
    }
    write_cache_file(stamp, "");
}

}  // namespace voxwright
