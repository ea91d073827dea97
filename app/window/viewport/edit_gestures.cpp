#include "app/window/viewport/edit_gestures.hpp"

#include "app/window/viewport/viewport_widget.hpp"

namespace voxwright {

namespace {

constexpr double closing_pixels = 6;
constexpr double lasso_step_pixels = 3;

}  // namespace

std::uint32_t chosen_segment(Session& session, Tools& tools) {
    const bool is_particle = session.edits.is_editing() && session.edits.edits_particles();
    // Each edit makes a new table, which loses the selection.
    if (const std::uint32_t selected = session.view.current().selected_label; selected != 0) tools.particle = selected;
    const std::uint32_t label = is_particle ? tools.particle : tools.label;
    if (label == 0) session.notices.warn("Pick a particle first.");
    return label;
}

std::optional<SliceFrame> EditGestures::frame_at(Point point) const {
    const Layout layout = widget_.view_layout();
    const auto plane = layout.plane_at(point);
    if (!plane) return std::nullopt;
    return session_.view.current().frame(session_.preview.grid(), *plane, layout.of(*plane));
}

void EditGestures::press(Point point) {
    tools_.tool == Tool::polygon || tools_.tool == Tool::scissors ? add_corner(point) : click(point);
    widget_.update();
}

void EditGestures::add_corner(Point point) {
    const Layout layout = widget_.view_layout();
    if (!path_.empty() && layout.plane_at(point) != layout.plane_at(path_.front())) cancel();
    if (tools_.tool == Tool::polygon && !layout.plane_at(point))
        return session_.notices.inform("Polygons are drawn in the slices. In the 3D view, use the scissors.");
    const auto is_near = [&](Point other) {
        return distance_between(point, other) <= closing_pixels * widget_.devicePixelRatioF();
    };
    // A double click presses twice in one place.
    if (path_.size() > 2 && (is_near(path_.front()) || distance_between(point, path_.back()) < 2)) return close();
    is_first_press_ = path_.empty();
    path_.push_back(point);
}

void EditGestures::drag(Point point) {
    if (path_.empty() || distance_between(point, path_.back()) < lasso_step_pixels * widget_.devicePixelRatioF())
        return;
    path_.push_back(point);
    is_lasso_ = is_first_press_ && path_.size() > 2;
    widget_.update();
}

void EditGestures::release() {
    if (is_lasso_) close();
}

void EditGestures::close() {
    if (path_.size() < 3) return cancel();
    const std::optional<SliceFrame> frame = frame_at(path_.front());
    const bool is_polygon = tools_.tool == Tool::polygon;
    shape::Polygon polygon{
        frame ? frame->projection() : session_.view.current().camera.projection(widget_.view_layout().volume),
        {},
        frame && (is_polygon || tools_.cuts_one_slice)};
    for (const Point& corner : path_) polygon.corners.emplace_back(corner.x, corner.y);
    polygon.takes_only_segments = !is_polygon && tools_.scissors == ScissorsUse::give_inside;
    cancel();
    const bool adds = is_polygon || polygon.takes_only_segments;
    const bool needs_segment = adds || tools_.changes_only_chosen;
    const std::uint32_t label = needs_segment ? chosen_segment(session_, tools_) : 0;
    if (needs_segment && label == 0) return;
    session_.edits.apply({.shape = polygon,
                          .action = adds ? Edit::Action::add : Edit::Action::erase,
                          .label = label,
                          .is_outside = !is_polygon && tools_.scissors == ScissorsUse::erase_outside});
}

void EditGestures::remove_corner() {
    if (!path_.empty()) path_.pop_back();
    widget_.update();
}

void EditGestures::cancel() {
    path_.clear();
    is_lasso_ = false;
    first_seed_.reset();
    widget_.update();
}

void EditGestures::click(Point point) {
    const std::optional<Hit> hit = widget_.pick(point);
    if (!hit) return;
    const shape::Island island{session_.preview.grid().position_of(hit->index), hit->label};
    if (tools_.tool == Tool::fill) {
        const std::optional<SliceFrame> frame = frame_at(point);
        const auto normal = frame && !tools_.fills_in_3d ? std::optional(frame->inward()) : std::nullopt;
        if (const std::uint32_t label = chosen_segment(session_, tools_); label != 0)
            session_.edits.apply(
                {.shape = shape::SimilarValues{island.point, tools_.tolerance, normal}, .label = label});
    } else if (hit->label == 0) {
        session_.notices.inform("There is no segment under the pointer.");
    } else if (tools_.tool == Tool::pick) {
        pick(hit->label);
    } else {
        tools_.tool == Tool::islands ? use_island(island) : use_seed(island);
    }
}

void EditGestures::pick(std::uint32_t label) {
    if (session_.edits.edits_particles()) return session_.view.change([&](View& view) { view.selected_label = label; });
    tools_.label = label;
    tools_.changed();
}

void EditGestures::use_island(const shape::Island& island) {
    if (tools_.island != IslandUse::give)
        return session_.edits.apply(
            {.shape = island, .action = Edit::Action::erase, .is_outside = tools_.island == IslandUse::keep});
    if (const std::uint32_t label = chosen_segment(session_, tools_); label != 0)
        session_.edits.apply({.shape = island, .label = label});
}

void EditGestures::use_seed(const shape::Island& seed) {
    if (!first_seed_) {
        first_seed_ = seed;
        return;
    }
    const shape::Island first = *first_seed_;
    first_seed_.reset();
    if (tools_.tool == Tool::merge) return session_.edits.apply({.shape = seed, .label = first.label});
    Edit cut{.shape = shape::CutOff{first, seed.point}};
    if (!session_.edits.edits_particles()) {
        // What is cut off goes to the chosen segment, or to a new one if it is cut from that.
        cut.label = tools_.label != first.label ? tools_.label : session_.segments.next_entry().label;
        if (cut.label == 0)
            return session_.notices.warn("There can be no further segment, so choose one for the piece.");
    }
    session_.edits.apply(cut);
}

std::vector<Point> EditGestures::seeds() const {
    std::vector<Point> points;
    if (!first_seed_) return points;
    const Vector3 position = first_seed_->point;
    const Layout layout = widget_.view_layout();
    const Point seen = session_.view.current().camera.pixel_of(position, layout.volume).value_or(Point{-1, -1});
    if (layout.volume.contains(seen)) points.push_back(seen);
    for (const Plane plane : all_planes) {
        const SliceFrame frame = session_.view.current().frame(session_.preview.grid(), plane, layout.of(plane));
        if (frame.holds(position) && frame.area().contains(frame.pixel_at(position)))
            points.push_back(frame.pixel_at(position));
    }
    return points;
}

}  // namespace voxwright
