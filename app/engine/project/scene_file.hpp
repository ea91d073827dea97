#pragma once

#include "app/engine/project/project.hpp"
#include "app/engine/project/scan_source.hpp"
#include "app/engine/project/styles.hpp"
#include "core/io/format.hpp"
#include "core/warning.hpp"

namespace voxwright {

/// A volume is not the one that a scene was saved with.
class WrongVolume : public Error {
public:
    WrongVolume(const std::string& sentence, bool has_size) : Error("{}", sentence), has_right_size(has_size) {}

    bool has_right_size;
};

/// All that a scene file holds.
struct SavedScene {
    Source source;
    Project project;
    View view;
    LabelStyle class_style;
    std::optional<ParticleStyle> particles;
    std::optional<AnimationSettings> animation;
    /// Of the window's views.
    std::optional<Arrangement> arrangement;
    /// If not, `particles` waits until their table is shown again.
    bool shows_particles = true;
    /// What differs since it was saved, and which files it reads from outside its folder.
    Warnings warnings;
    /// Of the other files that layers and steps read, by their names.
    std::map<std::string, std::uint32_t> checksums;

    /// Throws `WrongVolume` unless the volume that was loaded suits the scene. One that the user has chosen may have
    /// other voxels; then the strokes are to train anew, and it gives a warning.
    std::optional<std::string> accept(const Source& loaded, bool is_chosen);
    /// Takes into the project the labels that steps read from files, and notes the checksum of each other file that
    /// they name. A file that cannot be read is left as a name.
    void record_sources(const Progress& progress = {});
    /// A warning for each of those files that has changed since.
    [[nodiscard]] Warnings changed_sources(const Progress& progress = {}) const;
};

inline constexpr const char* scene_extension = ".vxscene";

/// By its content.
bool is_scene_file(const Path& path);

/// Both take the files that a scene names to be relative to its own `path`.
std::string scene_to_text(const SavedScene& scene, const Path& path);
/// `volume` takes the place of the scene's own, unless it is empty, where migrating needs to know what that holds.
SavedScene scene_from_text(const std::string& text, const Path& path, const Path& volume = {});

}  // namespace voxwright
