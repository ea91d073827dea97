#pragma once

#include "core/io/layered_reader.hpp"
#include "core/pipeline/graph.hpp"

namespace voxwright {

// A recipe runs on a segmentation of several layers once for each layer, and the results are put together again.

/// The inputs with one layer in the place of the source `layered`.
Inputs inputs_of_layer(Inputs inputs, const SourceRef& layered, std::size_t layer);

/// Throws if a volume that comes from several layers cannot be put together from them.
void check_joinable(const Header& result, const std::string& source_name);

/// The last volume of each layer's run. They wait in temporary files, on the first rank.
class LayerResults {
public:
    LayerResults(SourceRef layered, Path scratch_folder)
        : source_(std::move(layered)), scratch_folder_(std::move(scratch_folder)) {}

    /// All ranks call it, for each layer in turn. The other members are for the first rank.
    void add(const Slabs& volume, const Progress& progress);

    [[nodiscard]] std::shared_ptr<LayeredReader> volumes(const Progress& progress) const;
    /// Throws if segments overlap. `target` is what must hold them, such as "'out.nii'".
    void check_merges(const LayeredReader& volumes, const std::string& target) const;
    /// The layers of those volumes, with the labels that their file gave the segments.
    [[nodiscard]] std::vector<std::shared_ptr<Reader>> stored_layers(const LayeredReader& volumes) const;
    /// Into a format that holds layers, segments go with the labels that their file gave them. Any other gets one
    /// volume, unless segments overlap.
    void write(const Path& path, const Progress& progress) const;
    /// Joins the layers' tables or surfaces, with distinct labels. A table with a volume fraction needs the volumes.
    [[nodiscard]] Object joined(const std::vector<Object>& objects, const Progress& progress) const;

private:
    SourceRef source_;
    Path scratch_folder_;
    std::vector<std::shared_ptr<Reader>> layers_;
};

}  // namespace voxwright
