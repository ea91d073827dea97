#include <algorithm>

#include "app/engine/alignment.hpp"
#include "app/engine/catalogue.hpp"
#include "app/engine/device_check.hpp"
#include "app/engine/project/scene_file.hpp"
#include "app/engine/result_file.hpp"
#include "app/engine/training.hpp"
#include "app/library/conversions.hpp"
#include "app/library/inside.hpp"
#include "core/compute/missing_driver.hpp"
#include "core/io/dicom_seg/dicom_seg_writer.hpp"
#include "core/io/files/output_guard.hpp"
#include "core/io/formats.hpp"
#include "core/pipeline/volume_loading.hpp"
#include "filters/measure/measure.hpp"

namespace voxwright::api {
namespace {

constexpr const char* strokes_name = "strokes";

Input input_in_memory(const voxwright::Volume& volume) {
    return {{.original = source_of(reader_in_memory(volume))}};
}

/// The header of a result that the caller gets in host memory, and may change there.
Header for_caller(const Header& result) {
    Header header = standalone(result);
    header.sample = header.sample.portable();
    header.dropped.is_unverified = true;
    return header;
}

Recipe with_all(Recipe recipe, const NamedVolumes& volumes) {
    for (const auto& [name, volume] : volumes) recipe = recipe.with(name, volume);
    return recipe;
}

}  // namespace

std::vector<DeviceDescription> devices() {
    std::vector<DeviceDescription> all;
    std::ranges::transform(guarded(list_devices), std::back_inserter(all), description_of);
    return all;
}

Engine::Engine(const std::string& device, std::int64_t memory_bytes) {
    const DeviceOptions options{.memory_budget = memory_bytes > 0 ? std::optional(memory_bytes) : std::nullopt};
    state_ = guarded([&] {
        UsableDevices usable = usable_devices(device);
        if (const auto advice = missing_driver(usable.devices.front(), list_devices()); advice && device.empty())
            usable.warnings.emplace_back(*advice);
        return std::make_unique<State>(
            State{VolumeStore(std::make_shared<Device>(usable.devices.front(), options)), usable.warnings});
    });
}

Engine::~Engine() = default;

DeviceDescription Engine::device() const {
    return description_of(state_->store.device().info());
}

std::vector<std::string> Engine::warnings() const {
    return sentences_of(state_->warnings);
}

void Engine::on_progress(std::function<void(double)> callback) {
    state_->on_progress = std::move(callback);
}

Volume Engine::run(const Volume& input, const Recipe& recipe) {
    return state_->watched([&](const Progress& progress) {
        std::unique_ptr<Volume::State> result;
        const auto fetch = [&](const Slabs& volume, const Slabs*) {
            result = std::make_unique<Volume::State>(Volume::State{voxwright::Volume(for_caller(volume.header))});
            reader_of(volume)->read(0, result->volume.bytes());
        };
        const CompiledRun compiled(state_->with_volumes(input_in_memory(input.state_->volume), recipe),
                                   state_->steps_of(recipe));
        const RunReport report =
            voxwright::run(state_->store.device(), compiled, {.use = fetch}, {{.progress = progress}});
        const Warnings warnings = joined(joined(recipe.state_->warnings, compiled.warnings), report.warnings());
        result->volume.set_warnings(warnings);
        result->warnings = sentences_of(warnings);
        return Volume(std::move(result));
    });
}

std::vector<std::string> Engine::run(const std::filesystem::path& input, const Recipe& recipe,
                                     const std::filesystem::path& output) {
    return state_->watched([&](const Progress& progress) {
        const Input opened = state_->with_volumes(Input::open(input), recipe);
        const voxwright::Recipe steps = opened.followed_by(state_->steps_of(recipe));
        OutputGuard guard(files_of_volume(input));
        guard.protect(files_of_steps(steps));
        guard.protect(opened.files);
        const auto check = [&](const std::vector<Path>& files) {
            for (const Path& file : files) guard.check(file);
        };
        const CompiledRun compiled(opened, steps);
        const RunReport report =
            run_to_file(state_->store.device(), compiled, {.path = output, .guard = check}, {{.progress = progress}});
        return all_warnings(recipe.state_->warnings, compiled, report);
    });
}

void Engine::train(std::span<const PaintedScan> scans, const std::filesystem::path& model, const Recipe& before) {
    state_->watched([&](const Progress& progress) {
        check_result_name(DataType::model, model);
        OutputGuard(files_of_steps(before.state_->steps)).check(model);
        std::vector<PaintedInput> inputs;
        for (const auto& [scan, strokes] : scans) {
            inputs.push_back({state_->with_volumes(input_in_memory(scan.state_->volume), before),
                              source_of(reader_in_memory(strokes.state_->volume))});
        }
        const auto run_scan = [&](const Input& scan, const voxwright::Recipe& steps) {
            return voxwright::run(state_->store.device(), {scan, steps}, {}, {{.progress = progress}});
        };
        write_object(train_on_scans(inputs, state_->steps_of(before), {}, run_scan), {model});
    });
}

Table Engine::measure(const Volume& labels, const Volume* intensities) {
    return state_->watched([&](const Progress& progress) {
        Input input = input_in_memory(labels.state_->volume);
        Invocation step(measure_step);
        if (intensities != nullptr) {
            const voxwright::Volume& values = intensities->state_->volume;
            check_same_grid(values.header().grid, labels.state_->volume.header().grid, "The intensities");
            input.sources.volumes["values"] = source_of(reader_in_memory(values));
            step.set("intensity", "values");
        }
        return rows_of(voxwright::run(state_->store.device(), {input, {step}}, {}, {{.progress = progress}}));
    });
}

Table Engine::measure(const Volume& input, const Recipe& recipe) {
    return state_->watched([&](const Progress& progress) {
        const CompiledRun compiled(state_->with_volumes(input_in_memory(input.state_->volume), recipe),
                                   ending_in(state_->steps_of(recipe), Invocation(measure_step)));
        return rows_of(voxwright::run(state_->store.device(), compiled, {}, {{.progress = progress}}));
    });
}

Result Engine::read(const std::filesystem::path& path, const ReadOptions& options) {
    return state_->watched([&](const Progress& progress) {
        OpenOptions opening = opening_of(options);
        Input input = Input::open(path, opening, {.should_stop = progress.should_stop});
        const SourceRef file = input.sources.original;
        StoredVolume scan = state_->store.add(file, inner_kind(options.kind), progress);
        std::vector<Path> files = file->reader->files();
        for (Path& own : files) own = std::filesystem::absolute(own);
        scan.files = std::make_shared<std::vector<Path>>(std::move(files));
        if (is_scene_file(path)) {
            while (!input.steps.empty() && input.steps.back().step().gives != DataType::volume) input.steps.pop_back();
            input.warnings = joined(input.warnings, file->header.warnings);
            return state_->result_of(scan, progress, [&] {
                Input own = input;
                own.sources.original = state_->store.at_hand(scan.source);
                return CompiledRun(own, own.steps, progress);
            });
        }
        SourceRef as_strokes;
        if (file->reader->former_background() != 0)
            as_strokes = state_->store.add(open_source(path, VolumeUse::strokes, opening), {}, progress).source;
        return Result{handle_of(std::move(scan), as_strokes), sentences_of(file->header.warnings)};
    });
}

DeviceVolume Engine::upload(VoxelType type, const Geometry& geometry, std::span<const std::byte> voxels,
                            std::optional<Kind> kind, const std::map<std::uint32_t, std::string>& names) {
    return state_->watched([&](const Progress& progress) {
        Header header = header_of(type, geometry, Kind::intensity);
        header.states_kind = false;
        check_size(header, voxels.size());
        if (!names.empty() && (kind != Kind::labels || names.contains(0)))
            throw UsageError("Only labels have names, and 0 is no label.");
        for (const auto& [label, name] : names) header.names.push_back({label, name, label_colour(label)});
        return handle_of(state_->store.add(header, voxels, inner_kind(kind), progress));
    });
}

DeviceVolume Engine::upload(const Volume& volume) {
    return state_->watched([&](const Progress& progress) {
        return handle_of(state_->store.add(volume.state_->volume.header(), volume.bytes(), {}, progress));
    });
}

void Engine::download(const DeviceVolume& volume, std::span<std::byte> voxels) {
    state_->watched([&](const Progress& progress) { state_->fetch(volume, voxels, progress); });
}

Volume Engine::download(const DeviceVolume& volume) {
    const Header header = for_caller(volume.state().header());
    Volume result(guarded([&] { return std::make_unique<Volume::State>(Volume::State{voxwright::Volume(header)}); }));
    download(volume, result.bytes());
    return result;
}

std::vector<std::string> Engine::write(const DeviceVolume& input, const std::filesystem::path& path,
                                       const Recipe& recipe, bool overwrites) {
    return state_->watched([&](const Progress& progress) {
        StoredVolume stored = input.state().stored;
        // A volume that is still in its file would be lost with that.
        OutputGuard in_use(stored.source->reader->files());
        if (stored.source->scan) in_use.protect(stored.source->scan->reader->files());
        OutputGuard inputs(files_of_steps(recipe.state_->steps));
        if (stored.files) inputs.protect(*stored.files);
        const auto check = [&](const std::vector<Path>& files) {
            for (const Path& file : files) {
                in_use.check(file);
                if (!overwrites) inputs.check(file, "choose another name, or give --overwrite");
            }
        };
        // A DICOM SEG refers to the images of the scan.
        if (is_dicom_seg_name(path)) {
            VolumeSource placed = *stored.source;
            placed.header = stored.header_in_scan();
            stored.source = std::make_shared<VolumeSource>(std::move(placed));
        }
        std::vector<std::string> warnings;
        state_->store.make_room_for(progress, [&](const RunSettings& settings) {
            const CompiledRun compiled = state_->compile(handle_of(stored), recipe, progress);
            const RunReport report =
                run_to_file(state_->store.device(), compiled, {.path = path, .guard = check}, settings);
            warnings = all_warnings(recipe.state_->warnings, compiled, report);
        });
        if (is_dicom_seg_name(path)) warnings.emplace_back(dicom_seg_notice);
        return warnings;
    });
}

Result Engine::run(const DeviceVolume& input, const Recipe& recipe, const std::string& unit) {
    return state_->watched([&](const Progress& progress) {
        return state_->result_of(
            input.state().stored, progress, [&] { return state_->compile(input, recipe, progress); },
            recipe.state_->warnings, unit);
    });
}

Result Engine::segment(const PaintedVolume& painted, const TrainingOptions& options, const Recipe& before) {
    const Recipe recipe = with_all(before, painted.also).with(strokes_name, painted.strokes);
    return state_->watched([&](const Progress& progress) {
        const Training training = training_of(options, painted.also);
        return state_->result_of(
            painted.scan.state().stored, progress,
            [&] {
                Input input = state_->with_volumes(state_->store.input_of(painted.scan.state().stored), recipe);
                input.sources.volumes[strokes_name] =
                    state_->store.at_hand(painted.strokes.state().strokes(), strokes_name);
                return CompiledRun(input, segmenting(state_->steps_of(recipe), strokes_name, training), progress);
            },
            before.state_->warnings);
    });
}

Result Engine::train(const std::vector<PaintedVolume>& scans, const TrainingOptions& options, const Recipe& before) {
    return state_->watched([&](const Progress& progress) {
        const Training training = training_of(options, scans.empty() ? NamedVolumes() : scans.front().also);
        Object model;
        std::vector<std::string> warnings;
        state_->store.make_room_for(progress, [&](RunSettings settings) {
            std::vector<PaintedInput> inputs;
            inputs.reserve(scans.size());
            for (const auto& [scan, strokes, also] : scans) {
                inputs.push_back(
                    {state_->with_volumes(state_->store.input_of(scan.state().stored), with_all(before, also)),
                     state_->store.at_hand(strokes.state().strokes(), strokes_name)});
            }
            warnings = sentences_of(before.state_->warnings);
            std::size_t done = 0;
            const auto run_scan = [&](const Input& scan, const voxwright::Recipe& steps) {
                const CompiledRun compiled(scan, steps, progress);
                settings.spread.progress = progress.share(done++, scans.size());
                RunReport report = voxwright::run(state_->store.device(), compiled, {}, settings);
                std::ranges::move(all_warnings({}, compiled, report), std::back_inserter(warnings));
                return report;
            };
            model = train_on_scans(inputs, state_->steps_of(before), training, run_scan);
        });
        Result result = result_from(model, "");
        result.warnings = warnings;
        return result;
    });
}

Registration Engine::align(const DeviceVolume& moving, const DeviceVolume& fixed) {
    return state_->watched([&](const Progress& progress) {
        VolumeStore& store = state_->store;
        glm::dmat4 map(1.0);
        store.make_room_for(progress, [&](const RunSettings&) {
            map = align_scans(store.device(), store.input_of(fixed.state().stored),
                              store.input_of(moving.state().stored), progress.part(0, 0.9))
                      .fixed_to_moving;
        });
        Registration registration{state_->result_of(moving.state().stored, progress.part(0.9, 1), [&] {
            return compile_aligned(store.input_of(fixed.state().stored), store.input_of(moving.state().stored), map);
        })};
        for (std::size_t n = 0; n < 16; ++n) registration.transform.at(n / 4).at(n % 4) = map[n % 4][n / 4];
        return registration;
    });
}

}  // namespace voxwright::api
