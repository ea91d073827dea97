#pragma once

#include "app/engine/project/scene_file.hpp"
#include "app/session/backend.hpp"
#include "app/session/open_scan.hpp"

namespace voxwright {

struct Session;

/// A scene whose volume is missing or has changed.
struct LostVolume {
    Path scene;
    Path volume;
    std::string sentence;
    /// Whether a volume of the right size is there.
    bool is_usable = false;
};

/// Opens scans, scenes and subvolumes, which replaces the state of the whole session. What was open stays until the new
/// scan is ready, and is kept if loading fails or is cancelled. Edits are refused meanwhile.
class Loader {
public:
    explicit Loader(Session& session) : session_(session) {}

    /// A volume or a scene. The result is `none` if there is no device.
    TaskId open(const Path& path, const OpenOptions& options = {});
    /// Uses another volume than the one that the scene names. It needs only the same size.
    void open_scene_with(const Path& scene, const Path& volume, bool allows_outside = false);

    /// These two are for a scan that is too large for the device. They keep the steps. Strokes belong to their
    /// subvolume, so they are replaced by the model that they trained. The region is the 3D view's crop box, or without
    /// one, as much as fits around the cursor.
    void open_region();
    void open_overview();

    /// A scene could not be opened for that reason.
    Event<LostVolume> volume_lost;

private:
    /// The scan is one volume, so the layers of a segmentation come in as its labels.
    void import_own_layers(const Source& source);
    using Load = std::function<Scheduler::Delivery(WorkerContext&, const Progress&)>;

    /// `load` runs on the worker.
    TaskId add_task(const Path& path, Load load);
    /// Runs on the worker.
    Scheduler::Delivery load_scene(WorkerContext& worker, const Path& path, const Path& volume, bool allows_outside,
                                   const Progress& progress);
    void open_subvolume(const Subvolume& subvolume);
    /// Resets every part of the session. No listener may see that half done, so the events wait for `announce`.
    void adopt(const LoadedScan& scan, const Outcome& outcome);
    void adopt_new_project(Project project);
    void adopt_scene(const SavedScene& scene);
    void announce();

    Session& session_;
};

}  // namespace voxwright
