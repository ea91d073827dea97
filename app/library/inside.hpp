#pragma once

#include "app/engine/volume_store.hpp"
#include "app/library/include/voxwright/voxwright.hpp"
#include "app/library/progress_relay.hpp"
#include "core/warning.hpp"

namespace voxwright::api {

struct Volume::State {
    voxwright::Volume volume;
    std::vector<std::string> warnings = sentences_of(volume.header().warnings);
};

struct DeviceVolume::State {
    StoredVolume stored;
    /// Set if reading has turned a class into 0, which as strokes must keep its number.
    SourceRef as_strokes;

    [[nodiscard]] const Header& header() const { return stored.source->header; }
    [[nodiscard]] const SourceRef& strokes() const { return as_strokes ? as_strokes : stored.source; }
};

struct Recipe::State {
    voxwright::Recipe steps;
    Warnings warnings;
    NamedVolumes volumes;
    /// Kernels and structuring elements, which are fetched from the device only when an engine runs the steps.
    struct Attachment {
        std::size_t step;
        std::string parameter;
        DeviceVolume volume;
    };
    std::vector<Attachment> attachments;
};

/// Runs `work`, and lets no failure out but the public `Error` and its kinds.
template <typename Work>
auto guarded(const Work& work) {
    try {
        return work();
    } catch (const Error&) {
        throw;
    } catch (const Cancelled&) {
        throw;
    } catch (const voxwright::UsageError& failure) {
        throw UsageError(failure.what());
    } catch (const voxwright::OutOfMemory& failure) {
        throw OutOfMemory(failure.what());
    } catch (const std::bad_alloc& failure) {
        throw OutOfMemory(sentence_for(failure));
    } catch (const voxwright::Error& failure) {
        if (!failure.file.empty()) throw FileError(failure.what(), failure.file);
        throw Error(failure.what());
    } catch (const std::exception& failure) {
        throw Error(sentence_for(failure));
    }
}

struct Engine::State {
    VolumeStore store;
    Warnings warnings;
    std::function<void(double)> on_progress;

    /// Like `guarded`, for work that takes a `Progress`.
    template <typename Work>
    auto watched(const Work& work) {
        ProgressRelay relay(on_progress);
        try {
            return guarded([&] { return work(relay.progress()); });
        } catch (const Cancelled&) {
            relay.rethrow();
        }
    }

    /// With the volumes that the recipe names.
    [[nodiscard]] Input with_volumes(Input input, const Recipe& recipe) const;
    [[nodiscard]] voxwright::Recipe steps_of(const Recipe& recipe);
    [[nodiscard]] CompiledRun compile(const DeviceVolume& input, const Recipe& recipe, const Progress& progress);
    /// Runs what `compile_run` gives. That is called again if the volumes have had to leave the device.
    Result result_of(const StoredVolume& input, const Progress& progress,
                     const std::function<CompiledRun()>& compile_run, const Warnings& of_recipe = {},
                     const std::string& unit = "");
    /// Copies the voxels as they would be written to a file.
    void fetch(const DeviceVolume& volume, std::span<std::byte> voxels, const Progress& progress);
};

Header header_of(VoxelType type, const Geometry& geometry, Kind kind);
Geometry geometry_of(const Grid& grid);
Warnings joined(Warnings all, const Warnings& more);
/// The sentences of a recipe, of compiling it, and of running it.
std::vector<std::string> all_warnings(const Warnings& of_recipe, const CompiledRun& compiled, const RunReport& report);
/// What a step has given, unless that is a volume.
Result result_from(const Object& object, const std::string& unit);

}  // namespace voxwright::api
