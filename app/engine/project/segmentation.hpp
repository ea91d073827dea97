#pragma once

#include "core/io/own_format.hpp"
#include "core/pipeline/source.hpp"

namespace voxwright {

/// Labels that a project holds itself, so that they outlast their file. Segments that overlap lie in different layers.
class Segmentation {
public:
    /// With a layer for each channel of the file, unless its name picks one.
    static Segmentation read(const std::string& name, const OpenOptions& options = {}, const Progress& progress = {});
    /// Errors are clauses.
    static Segmentation from_json(const std::string& name, const Json& stored);

    [[nodiscard]] const std::vector<SourceRef>& layers() const { return layers_; }
    /// What its name alone stands for: all layers, or the first of channels that are no layers.
    [[nodiscard]] const SourceRef& whole() const { return whole_; }
    [[nodiscard]] Json json() const;
    /// The length of that as text, found without encoding the voxels.
    [[nodiscard]] std::size_t json_bytes() const;

    bool operator==(const Segmentation&) const = default;

private:
    Segmentation(std::vector<SourceRef> layers, bool are_layers, const Progress& progress);

    /// Each has a `PackedVolume` for its reader.
    std::vector<SourceRef> layers_;
    SourceRef whole_;
};

}  // namespace voxwright
