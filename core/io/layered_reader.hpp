#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "core/io/forwarding_reader.hpp"

namespace voxwright {

/// From old labels to new ones. A label that it leaves out stays.
using Renumbering = std::map<std::uint32_t, std::uint32_t>;

/// Makes the labels of several layers distinct. A label that an earlier layer has too gets the next number above all.
std::vector<Renumbering> distinct_labels(const std::vector<std::set<std::uint32_t>>& layers);

/// The same segments under other labels, in a type that must hold those.
std::shared_ptr<Reader> renumbered(std::shared_ptr<Reader> labels, const Renumbering& numbers, VoxelType type);

/// All layers of a segmentation, with a distinct label for each segment. It reads as one volume, in which the smallest
/// of overlapping segments wins, so that none vanishes inside another. Masks without names give their union.
class LayeredReader final : public ForwardingReader {
public:
    struct Segment {
        std::size_t layer = 0;
        /// Its label within that layer.
        std::uint32_t stored_label = 0;
        std::int64_t voxels = 0;
    };

    /// It reads all layers once, to count their labels. Errors are clauses.
    LayeredReader(const std::vector<std::shared_ptr<Reader>>& layers, const Progress& progress);

    [[nodiscard]] const Header& header() const override { return header_; }
    void read(std::int64_t first, std::span<std::byte> slices) override;

    /// Each has the distinct labels, and its own names.
    [[nodiscard]] const std::vector<std::shared_ptr<Reader>>& layers() const { return layers_; }
    /// By their distinct labels, including those that only have a name.
    [[nodiscard]] const std::map<std::uint32_t, Segment>& segments() const { return segments_; }
    /// The voxels that lie in any segment.
    [[nodiscard]] std::int64_t covered_voxels() const { return covered_voxels_; }
    /// Names two segments that overlap, as in "'Liver' and 'Tumour'". Empty if one volume holds all without loss.
    [[nodiscard]] const std::string& overlap() const { return overlap_; }
    /// Tells what is lost by reading it as one volume, and names the segments that are covered entirely.
    [[nodiscard]] Warnings overlap_warnings(const Progress& progress);

private:
    Header header_;
    std::vector<std::shared_ptr<Reader>> layers_;
    std::map<std::uint32_t, Segment> segments_;
    std::int64_t covered_voxels_ = 0;
    std::string overlap_;
};

/// Like `open_volume`, but gives a `LayeredReader` for a file of several layers unless the name or the options pick
/// one.
std::shared_ptr<Reader> open_all_layers(const Path& name, const Progress& progress = {}, OpenOptions options = {});

/// Whether a reader that these options opened is just the first of several layers.
bool leaves_out_layers(const Choices& choices, const OpenOptions& options);

}  // namespace voxwright
