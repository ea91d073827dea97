#pragma once

#include "app/document/evaluator.hpp"
#include "core/io/format.hpp"

namespace voxwright {

/// All that a scene file holds.
struct SavedScene {
    Source source;
    Work work;
    View view;
    LabelStyle class_style;
    std::optional<ParticleStyle> particles;

    /// For what it showed.
    [[nodiscard]] Request request(std::shared_ptr<const DeviceVolume> original,
                                  std::shared_ptr<const WholeScan> whole = nullptr) const;
};

inline constexpr const char* scene_extension = ".vxscene";

/// By its content.
bool is_scene_file(const Path& path);

/// Both take the files that a scene names to be relative to its own `path`.
std::string scene_to_text(const SavedScene& scene, const Path& path);
SavedScene scene_from_text(const std::string& text, const Path& path);

}  // namespace voxwright
