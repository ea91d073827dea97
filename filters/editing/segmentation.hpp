#pragma once

#include <algorithm>

#include "core/io/own_format.hpp"
#include "core/pipeline/source.hpp"

namespace voxwright {

/// Labels that a project holds itself, so that they outlast their file. Segments that overlap lie in different layers.
class Segmentation {
public:
    /// With a layer for each channel of the file, and with all its time points, unless its name picks one.
    static Segmentation read(const std::string& name, const OpenOptions& options = {}, const Progress& progress = {});
    /// A copy of the layers of one time point.
    static Segmentation of(const std::vector<std::shared_ptr<Reader>>& layers, const std::string& name,
                           const Progress& progress);
    /// Errors are clauses.
    static Segmentation from_json(const std::string& name, const Json& stored);

    [[nodiscard]] std::int64_t times() const { return std::ssize(frames_); }
    /// With a single time point, these two are the same at every time.
    [[nodiscard]] const std::vector<SourceRef>& layers(std::int64_t time = 0) const { return at(time).layers; }
    /// What its name alone stands for: all layers, or the first of channels that are no layers.
    [[nodiscard]] const SourceRef& whole(std::int64_t time = 0) const { return at(time).whole; }
    [[nodiscard]] Json json() const;
    /// The length of that as text, found without encoding the voxels.
    [[nodiscard]] std::size_t json_bytes() const;

    bool operator==(const Segmentation&) const = default;

private:
    /// One time point.
    struct Frame {
        /// Each has a `PackedVolume` for its reader.
        std::vector<SourceRef> layers;
        SourceRef whole;

        Frame(std::vector<SourceRef> own, bool are_layers, const Progress& progress);
        bool operator==(const Frame&) const = default;
    };

    Segmentation() = default;
    [[nodiscard]] const Frame& at(std::int64_t time) const { return frames_.at(std::min(time, times() - 1)); }

    std::vector<Frame> frames_;
};

}  // namespace voxwright
