#pragma once

#include "app/engine/run.hpp"

namespace voxwright {

/// A result that outlives its run, with all that later runs need to go on as if they were part of the same recipe.
struct StoredVolume {
    /// With its companions. `VolumeStore::at_hand` makes it ready for a run.
    SourceRef source;
    /// The last steps that led to it.
    std::vector<std::shared_ptr<const Invocation>> steps;
    /// Those of the scan that it came from. May be null.
    std::shared_ptr<const std::vector<Path>> files;
    /// Where it lies in that scan, as a `Header` tells it.
    Placement placement;
    std::optional<Index3> original_size;
    std::optional<Grid> resliced_from;

    /// Its header as it would be at the end of one recipe from that scan.
    [[nodiscard]] Header header_in_scan() const;
    /// What it becomes by a run that has given `result`.
    [[nodiscard]] StoredVolume followed_by(const CompiledRun& compiled, SourceRef result) const;
};

/// The header of a result that stands for itself: strokes on it lie on its own grid.
Header standalone(Header header);

/// Keeps the volumes of a program that runs one step after another. They stay on the device, until some work does not
/// fit beside them. Then all of them move into temporary files.
class VolumeStore {
public:
    explicit VolumeStore(std::shared_ptr<Device> device);

    [[nodiscard]] Device& device() const { return *device_; }

    /// Calls `work`, and if memory is short once more with an empty device. So it must call `at_hand` itself.
    void make_room_for(const Progress& progress, const std::function<void(const RunSettings&)>& work);

    /// These two copy the voxels, and judge their kind unless it is given. Only a file that is too large for the
    /// device, or that has several layers, stays where it is.
    StoredVolume add(const Header& header, std::span<const std::byte> voxels, std::optional<Kind> kind,
                     const Progress& progress);
    StoredVolume add(const SourceRef& file, std::optional<Kind> kind, const Progress& progress);

    /// The source, with those of its voxels that are on this device. `name` is for messages, unless it has one.
    [[nodiscard]] SourceRef at_hand(const SourceRef& stored, const std::string& name = "") const;
    [[nodiscard]] Input input_of(const StoredVolume& volume) const;

    /// Runs a recipe, and keeps its last volume in `result`, with its companions.
    RunReport run_and_keep(const CompiledRun& compiled, const RunSettings& settings, SourceRef& result);

private:
    class Voxels;

    SourceRef keep(const Slabs& volume, const Progress& progress);
    SourceRef keep(const Header& header, Block block);
    SourceRef keep_on_disk(const Header& header, Reader& reader, const Progress& progress);
    /// `contiguous` holds all that the reader would give, or is empty.
    StoredVolume load(const VolumeSource& source, std::span<const std::byte> contiguous, const Progress& progress);
    [[nodiscard]] bool could_hold(const Header& header) const;

    std::shared_ptr<Device> device_;
    Path scratch_folder_;
    std::vector<std::weak_ptr<Voxels>> resident_;
};

}  // namespace voxwright
