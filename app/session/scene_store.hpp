#pragma once

#include <future>

#include "app/engine/project/scene_file.hpp"
#include "app/session/event.hpp"
#include "app/session/known_files.hpp"

namespace voxwright {

struct Session;

/// What counts as unsaved when it changes. The camera and the slices move too easily for that.
struct SceneContent {
    Project project;
    Rendering rendering;
    Annotations annotations;
    LabelStyle class_style;
    Interval particle_filter;
    AnimationSettings animation;

    bool operator==(const SceneContent&) const = default;
};

/// Saves the session as a scene file, and knows whether it has changed since.
class SceneStore {
public:
    explicit SceneStore(Session& session);

    /// Empty until a scene is opened or saved.
    [[nodiscard]] const Path& path() const { return path_; }
    /// All that a scene file would hold now.
    [[nodiscard]] SavedScene snapshot() const;
    [[nodiscard]] SceneContent content() const;
    [[nodiscard]] bool has_unsaved_work() const;

    /// If another program has changed the open scene's file, nothing is written unless `replaces_changes` is set.
    void save(const Path& path, bool replaces_changes = false);
    /// Scenes that are opened from this folder are autosaved copies: they count as unsaved, and have no name.
    void set_recovery_folder(const Path& folder) { recovery_folder_ = folder; }

    /// Forgets the scene's file. A project that `is_untouched` counts as saved. Emits nothing.
    void reset(bool is_untouched);
    /// For a change that is part of opening, and no work of the user's.
    void count_as_saved();
    /// After `reset`, once the session holds the scene that was read from that file as `text`.
    void note_opened(const Path& path, const std::string& text, const Source& saved_source);

    /// The path or the content may have changed.
    Event<> changed;
    /// A save was refused, because another program has changed that file.
    Event<Path> save_conflicted;
    /// That autosaved copy has been opened.
    Event<Path> recovered;

private:
    Session& session_;
    Path path_;
    SceneContent saved_;
    KnownFiles known_files_;
    Path recovery_folder_;
    /// A save that cannot wait for the worker.
    std::future<void> saving_;
    std::vector<Subscription> subscriptions_;
};

}  // namespace voxwright
