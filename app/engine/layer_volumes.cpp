#include "app/engine/layer_volumes.hpp"

#include <algorithm>
#include <cmath>

#include "core/compute/reduce.hpp"
#include "core/hounsfield.hpp"
#include "filters/registration/registration.hpp"

namespace voxwright {

namespace {

Probe probe_of(Device& device, std::string name, const DeviceVolume& volume) {
    return {std::move(name), value_unit_of(device, volume), volume};
}

DeviceVolume scan_among_slices(const Evaluation& evaluation, const Grid& view) {
    return LayerVolume{*evaluation.scan, view}.placed(no_motion);
}

}  // namespace

std::string value_unit_of(Device& device, const DeviceVolume& volume) {
    const Header& header = volume.header;
    if (!header.quantity.empty() || header.kind != Kind::intensity) return "";
    return header.value_unit.empty() && looks_like_hounsfield(display_histogram(device, volume)) ? "HU"
                                                                                                 : header.value_unit;
}

DeviceVolume LayerVolume::placed(const RigidMotion& motion) const {
    DeviceVolume own = volume;
    own.header.grid = moved(resting_grid, motion);
    return own;
}

Grid resting_grid(const Grid& file, const Grid& scan, const Grid& view) {
    return is_same_grid(file, scan) ? view : file;
}

LayerVolume volume_of_layer(Evaluator& evaluator, const OpenProject& open, const Evaluation& evaluation,
                            const ProjectLayer& layer, const Grid& view, const Progress& progress) {
    if (!layer.is_result()) {
        const Header& scan = open.original->header;
        const auto volume = evaluator.volumes().load(layer.source(open.source, scan, open.project.time), progress);
        return {*volume, resting_grid(volume->header.grid, scan.grid, view)};
    }
    const std::vector<Stage>& stages = evaluation.graph.stages();
    const auto keeper = std::find_if(stages.rbegin(), stages.rend(), [&](const Stage& stage) {
        return text_of(stage.invocation.value("as")) == layer.name;
    });
    if (keeper == stages.rend())
        throw Error("The step that gives '{}' is gone, switched off or has failed.", layer.name);
    const DeviceVolume volume = evaluator.volume_of(evaluation, keeper->result, progress).volume;
    const Header& header = volume.header;
    return {volume, header.resliced_from ? header.grid
                                         : Header{.grid = view}.regridded(header.grid.size, header.placement).grid};
}

std::vector<Readings> readings_of(Evaluator& evaluator, const OpenProject& open, const Evaluation& evaluation,
                                  const Grid& view, const Progress& progress) {
    std::vector<Readings> all;
    for (const Measurement& measurement : open.project.measurements) {
        if (takes_readings(measurement)) all.push_back({measurement});
    }
    const auto read = [&](const std::string& name, const DeviceVolume& volume) {
        if (volume.header.kind != Kind::intensity) return;
        const Probe probe = probe_of(evaluator.device(), name, volume);
        for (Readings& own : all) own.of_layers.push_back(read_values(evaluator.device(), own.measurement, probe));
    };
    if (all.empty()) return all;
    read(original_name, scan_among_slices(evaluation, view));
    for (const ProjectLayer& layer : open.project.layers) {
        try {
            read(layer.name, volume_of_layer(evaluator, open, evaluation, layer, view, progress).placed(layer.motion));
        } catch (const Error&) {
            // The layer itself tells of it.
        }
    }
    return all;
}

Curves values_over_time(Evaluator& evaluator, OpenProject open, const Measurement& measurement, const Grid& view,
                        std::int64_t times, const Progress& progress) {
    const Progress checks{.should_stop = progress.should_stop};
    open.project.shown = 0;
    open.project.measurements = {measurement};
    Curves curves{.axis = "time_point"};
    for (std::int64_t time = 0; time < times; ++time) {
        progress.share(time, times).advance(0);
        open.project.time = time;
        curves.places.push_back(static_cast<double>(time));
        const std::vector<Readings> found =
            readings_of(evaluator, open, evaluator.evaluate(open, checks), view, checks);
        for (const Reading& reading : readings_for(measurement, found)) {
            auto curve = std::ranges::find(curves.curves, reading.layer, &Curves::Curve::layer);
            if (curve == curves.curves.end())
                curve = curves.curves.insert(curve, {reading.layer, reading.unit, std::vector<double>(times, NAN)});
            curve->values[time] = reading.mean;
        }
    }
    return curves;
}

RigidMotion register_layer(Evaluator& evaluator, OpenProject open, const ProjectLayer& layer, const Grid& view,
                           const Progress& progress) {
    const Progress checks{.should_stop = progress.should_stop};
    open.project.shown = 0;
    const Evaluation evaluation = evaluator.evaluate(open, checks);
    const DeviceVolume moving = volume_of_layer(evaluator, open, evaluation, layer, view, checks).placed(layer.motion);
    const Device::Watch watch(evaluator.device(), progress);
    return glm::inverse(register_rigidly(evaluator.device(), scan_among_slices(evaluation, view), moving)) *
           layer.motion;
}

}  // namespace voxwright
