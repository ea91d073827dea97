#pragma once

#include "app/session/session.hpp"
#include "app/window/tools.hpp"

namespace voxwright {

class ViewportWidget;

/// The segment that the tools paint, or among particles, the last that was selected. If there is none it says so, and
/// gives 0.
std::uint32_t chosen_segment(Session& session, Tools& tools);

/// Turns the clicks and drags of the hand tools, other than brushes, into edits.
class EditGestures {
public:
    EditGestures(Session& session, Tools& tools, ViewportWidget& widget)
        : session_(session), tools_(tools), widget_(widget) {}

    void press(Point point);
    void drag(Point point);
    void release();
    /// Ends a polygon.
    void close();
    void remove_corner();
    void cancel();

    /// The corners so far.
    [[nodiscard]] const std::vector<Point>& path() const { return path_; }
    /// Where the views show the first of two seeds.
    [[nodiscard]] std::vector<Point> seeds() const;

private:
    [[nodiscard]] std::optional<SliceFrame> frame_at(Point point) const;
    void add_corner(Point point);
    void click(Point point);
    void pick(std::uint32_t label);
    void use_island(const shape::Island& island);
    void use_seed(const shape::Island& seed);

    Session& session_;
    Tools& tools_;
    ViewportWidget& widget_;
    std::vector<Point> path_;
    /// Whether the path began with a drag, and so ends when the button is let go.
    bool is_lasso_ = false;
    bool is_first_press_ = false;
    std::optional<shape::Island> first_seed_;
};

}  // namespace voxwright
