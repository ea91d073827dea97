#pragma once

#include "app/engine/project/whole_scan.hpp"
#include "core/warning.hpp"

namespace voxwright {

/// Whether the name of a further volume is only an ending such as "@channel=1", which stands for that part of each
/// scan's own file.
bool is_part_of_scan(const std::string& name);
/// The options and the ending of the scan's name hold for it too, unless `part` says otherwise.
SourceRef open_part_of_scan(const std::string& scan, const std::string& part, OpenOptions options,
                            const Progress& progress = {});

/// What a workflow starts from.
struct Input {
    Inputs sources;
    /// What the user has said that the original's voxels are.
    std::optional<Kind> kind;
    /// The rest is for a scene: the steps that lead to what it shows, which come before any others.
    Recipe steps;
    /// Null unless the original is a part of a larger scan. Automatic thresholds then come from all of that.
    std::shared_ptr<const WholeScan> whole;
    Warnings warnings;
    /// All that the scene reads.
    std::vector<Path> files;

    /// A volume, or a part of one that its name picks. Of a segmentation it takes all layers, unless one is picked.
    static Input of_volume(const std::string& name, const OpenOptions& options = {}, const Progress& progress = {});
    /// That, or a scene. It throws if the scene's volume is no longer the same.
    static Input open(const std::string& name, const OpenOptions& options = {}, const Progress& progress = {});

    [[nodiscard]] const std::string& name() const { return sources.original->name; }
    /// The scene's steps, and then those given.
    [[nodiscard]] Recipe followed_by(const Recipe& further) const;
};

}  // namespace voxwright
