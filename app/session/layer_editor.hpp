#pragma once

#include <string>

#include "app/engine/preview/new_layers.hpp"
#include "app/session/scheduler.hpp"

namespace voxwright {

struct Session;

/// Adds, arranges and moves the layers of the project. All but the adding acts on the selected layer.
class LayerEditor {
public:
    explicit LayerEditor(Session& session) : session_(session) {}

    /// These read on the worker, and select what they have added.
    void add_file(const Path& path);
    void add_channel(std::int64_t channel);
    /// The result of the selected step, which the layer then follows.
    void add_result();

    /// For a file that has moved. The layer keeps its name, look and motion.
    void replace_file(const Path& path);
    void remove();
    /// The steps that take it follow.
    void rename(const std::string& name);
    /// Moves it so many places towards the top.
    void raise(int places);

    /// Results lie where their steps put them.
    [[nodiscard]] bool can_move() const;
    /// About the layer's middle.
    [[nodiscard]] Pose pose() const;
    void set_pose(const Pose& pose);
    /// Moves in a row are undone together, until the gesture ends.
    void move_by(const RigidMotion& motion);
    /// Puts its middle on that of the scan.
    void centre();
    void register_to_scan();

private:
    void add_layers(const std::string& title, std::function<void(NewLayers&, const Progress&)> read);
    void set_motion(std::string name, const RigidMotion& motion);
    [[nodiscard]] Vector3 resting_middle() const;

    Session& session_;
};

}  // namespace voxwright
