#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/engine/project/scan_source.hpp"
#include "core/pipeline/step.hpp"
#include "core/rigid_motion.hpp"
#include "render/look.hpp"

namespace voxwright {

/// A further volume of a project, which is fused with the result of the steps. It is another file, another channel of
/// the scan's own file, or with neither, the result that a step keeps under the layer's name.
struct ProjectLayer {
    /// As many as the views can draw.
    static constexpr std::size_t most = 7;

    /// Steps take it by this name.
    std::string name;
    /// An absolute path, which may pick a part of the file.
    std::string file;
    std::optional<std::int64_t> channel;
    bool is_labels = false;
    /// With more than one, it follows the project's time point.
    std::int64_t times = 1;
    /// From where its file puts it.
    RigidMotion motion = no_motion;
    LayerStyle style;

    [[nodiscard]] bool is_result() const { return file.empty() && !channel; }
    /// Where a layer that is no result is read from. `header` is the scan's.
    [[nodiscard]] Source source(const Source& scan, const Header& header, std::int64_t time) const;

    bool operator==(const ProjectLayer&) const = default;
};

/// A letter, and then letters, digits, _ or -, as for `--also`.
bool is_layer_name(const std::string& name);
/// The nearest such name to any text.
std::string layer_name_from(const std::string& text);

/// The names of the kept results, layers and files that a step takes.
std::vector<std::string> volumes_named_by(const Invocation& step);
/// Replaces a name wherever the step takes it, or keeps its result under it.
void rename_volume(Invocation& step, const std::string& from, const std::string& to);

}  // namespace voxwright
