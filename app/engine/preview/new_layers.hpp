#pragma once

#include <string>
#include <vector>

#include "app/engine/evaluator.hpp"
#include "render/interop/staging.hpp"

namespace voxwright {

/// Reads volumes that are to become layers of a project, and gives each a name and a look that suit it.
class NewLayers {
public:
    /// `times` is how many time points the project has so far.
    NewLayers(VolumeCache& volumes, const Staging& staging, OpenProject open, std::int64_t times);

    /// Each channel becomes a layer, unless `file` picks one. Given a `name`, only the first does.
    void add_file(const std::string& file, const std::string& name, const Progress& progress);
    /// Of the scan's own file.
    void add_channel(const Choices& choices, std::int64_t channel, const Progress& progress);
    /// All but the scan's own channel, as far as there is room.
    void add_other_channels(const Choices& choices, const Progress& progress);

    [[nodiscard]] const std::vector<ProjectLayer>& layers() const { return layers_; }
    [[nodiscard]] const Warnings& warnings() const { return warnings_; }

private:
    [[nodiscard]] bool is_full() const { return open_.project.layers.size() >= ProjectLayer::most; }
    /// The style is that of a channel if `choices` has several.
    void add(ProjectLayer layer, const Choices& choices, std::int64_t channel, const Progress& progress);
    void check_placement(const ProjectLayer& layer, const Header& header);

    VolumeCache& volumes_;
    Staging staging_;
    OpenProject open_;
    std::int64_t times_;
    std::vector<ProjectLayer> layers_;
    Warnings warnings_;
};

/// In the colour that the file gives to the channel, or else in its usual one.
Look look_of_channel(const Layers& layers, const Choices& choices, std::int64_t channel);
/// A style that stands out from the scan and from a project's other layers.
LayerStyle style_of_new_layer(const Layers& layers, const Project& project);

/// The message for a layer too many.
std::string too_many_layers();

}  // namespace voxwright
