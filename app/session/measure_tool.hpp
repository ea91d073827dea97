#pragma once

#include <optional>
#include <string>

#include "app/engine/readings.hpp"
#include "app/session/event.hpp"
#include "core/rigid_motion.hpp"

namespace voxwright {

struct Session;

/// Draws, moves and names the measurements of the project. All positions are in patient space.
class MeasureTool {
public:
    explicit MeasureTool(Session& session);

    /// How a view shows patient space, for as long as a measurement is drawn in it.
    struct Sheet {
        Vector3 rightward{1, 0, 0};
        Vector3 downward{0, 1, 0};
        /// A drag that is shorter is a click.
        double least_length = 0;
    };

    void begin(Measurement::Shape shape, const Vector3& position, const Sheet& sheet);
    /// Selects one, and takes hold of it.
    void grab(const MeasurementGrip& grip, const Vector3& position);
    void move_to(const Vector3& position);
    /// Adds the draft to the project. An angle first stays a draft, whose second arm follows the next moves.
    void end();
    void cancel();
    /// The one that is being drawn.
    [[nodiscard]] const std::optional<Measurement>& draft() const { return draft_; }

    [[nodiscard]] std::optional<std::size_t> selected() const;
    void select(std::optional<std::size_t> index);
    /// Selects it, and brings the slices to it.
    void go_to(std::size_t index);
    void rename(std::size_t index, const std::string& name);
    void remove_selected();

    /// Reads the selected region or landmark at every time point, or else the voxel under the crosshair.
    void plot_over_time();
    /// That, while it is up to date, or else the selected profile.
    [[nodiscard]] std::optional<Curves> curves() const;

    /// Emits nothing.
    void reset();

    /// The draft, the selection or the plot over time has changed.
    Event<> changed;

private:
    /// What a plot over time depends on: the selected measurement's points, and the layers and their motions.
    using Subject = std::pair<std::vector<Vector3>, std::vector<std::pair<std::string, RigidMotion>>>;

    [[nodiscard]] Subject subject() const;
    [[nodiscard]] std::string name_for_landmark() const;

    Session& session_;
    std::optional<Measurement> draft_;
    std::optional<MeasurementGrip> grip_;
    /// That of the views, which the positions refer to.
    Grid grid_;
    Sheet sheet_;
    Vector3 start_{}, last_{};
    std::optional<std::size_t> selected_;
    std::optional<Curves> over_time_;
    Subject plotted_;
};

}  // namespace voxwright
