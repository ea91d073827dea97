#include "filters/editing/selection.hpp"

#include <algorithm>
#include <cmath>

#include "core/compute/gather.hpp"
#include "core/pipeline/regridding.hpp"
#include "filters/editing/neck_cut.hpp"
#include "filters/editing/polygon_area.hpp"
#include "filters/labels/fill_between.hpp"
#include "filters/painting/covered_voxels.hpp"
#include "filters/painting/painted_voxels.hpp"
#include "filters/segmentation/distance_map.hpp"

namespace voxwright {

namespace {

/// Turns each kind of shape into voxels.
class Selector {
public:
    Selector(const SegmentLayers& segments, const EditGround& ground, const Edit& edit)
        : segments_(segments),
          device_(segments.device()),
          ground_(ground),
          edit_(edit),
          to_world_(index_to_patient(edit.grid) * to_original_indices(ground.header)) {}

    Selection operator()(const shape::Everywhere& /*shape*/) const {
        if (edit_.action == Edit::Action::add) return {Area::full(device_, segments_.box())};
        // Nothing else can change beyond the box of the segments.
        const Area own = trimmed(edit_.label != 0 ? LabelSet::only(edit_.label) : LabelSet::all());
        return own.has_no_box() ? nothing(empty_segment) : Selection{Area::full(device_, own.box())};
    }

    Selection operator()(const shape::Brush& brush) const {
        const Painted covered = covered_voxels(brush.voxels, edit_.grid.size, ground_.header);
        const Area area(device_, intersection(box_around(covered, grid().size), segments_.box()));
        if (!area.has_no_box()) paint_voxels(device_, covered, grid().size, area.block());
        return {area};
    }

    Selection operator()(const shape::Polygon& polygon) const {
        const auto candidates = [&](const Box& box) {
            const bool needs_segments =
                polygon.takes_only_segments || (edit_.action == Edit::Action::erase && !polygon.is_flat);
            return needs_segments ? segments_.members(LabelSet::all(), box) : Area::full(device_, box);
        };
        Area area = area_of_polygon(device_, polygon, to_world_, edit_.grid, segments_.box(), candidates);
        area.trim();
        return area.has_no_box() ? nothing("the outline holds nothing") : Selection{area};
    }

    Selection operator()(const shape::SimilarValues& fill) const {
        const std::optional<Index3> seed = grid().voxel_nearest(index_of(fill.seed));
        if (!seed) return nothing("the click was outside the volume");
        Area area = fill.normal ? (*this)(whole_plane(projection_along(*fill.normal, position_of(*seed)))).area
                                : Area(device_, segments_.box());
        const double value = gather(device_, values(), std::span(&*seed, 1)).front();
        const ValueRange range{value - fill.tolerance, value + fill.tolerance};
        fill.normal ? area.keep_values(values(), range) : area.select_values(values(), range);
        // The fill does not flow through what the rules exclude.
        follow_rules(area);
        if (!area.holds(*seed))
            return nothing("the clicked voxel lies in a hidden or locked segment, or the rules exclude it");
        area.keep_connected(*seed, 6);
        return {area};
    }

    Selection operator()(const shape::Island& island) const {
        const Seed seed = seed_at(island);
        return seed.label != 0 ? Selection{piece_at(seed), seed.label} : nothing(no_segment);
    }

    Selection operator()(const shape::CutOff& cut) const {
        const Seed first = seed_at(cut.island);
        const Seed second = seed_at({cut.seed, first.label});
        if (first.label == 0 || second.label == 0) return nothing(no_segment);
        Area piece = piece_at(first);
        if (second.label != first.label || !piece.holds(second.voxel))
            return nothing("the two seeds lie in different pieces");
        piece.trim();
        const auto side =
            cut_at_neck(device_, piece.within(widened(piece.box(), {1, 1, 1}, segments_.box())), grid().spacing,
                        ground_.values ? &*ground_.values : nullptr, {first.voxel, second.voxel});
        return side ? Selection{*side, first.label} : nothing("no neck or dark seam lies between the two seeds");
    }

    Selection operator()(const shape::Segment& segment) const {
        return {trimmed(LabelSet::only(segment.label)), segment.is_absorbed ? segment.label : 0};
    }

    Selection operator()(const shape::Zone& zone) const {
        using Part = shape::Zone::Part;
        const Area own = trimmed(LabelSet::only(edit_.label));
        if (own.has_no_box()) return nothing(empty_segment);
        // The tolerance keeps voxels at exactly that distance, however it is rounded.
        const double distance = zone.distance * (1 + 1e-5);
        Index3 margin{1, 1, 1};
        for (int axis = 0; axis < 3 && zone.part == Part::margin; ++axis)
            margin[axis] = std::llround(std::min(std::floor(distance / grid().spacing[axis]), 1e9));
        Box bounds = segments_.box();
        // A shell also has a wall where the volume ends, but the segment does not shrink from there.
        for (int axis = 0; axis < 3 && zone.part == Part::core; ++axis) {
            if (bounds.size[axis] == 1) continue;
            bounds.origin[axis] -= 1;
            bounds.size[axis] += 2;
        }
        Area area = own.within(widened(own.box(), margin, bounds));
        if (zone.part == Part::margin) area.invert();
        const Block depths = allocate_block(device_, VoxelType::float32, area.box());
        map_distances(as_volume(device_, area.block(), grid().spacing), as_volume(device_, depths, grid().spacing));
        area.keep_values(depths, zone.part == Part::core ? ValueRange{distance, INFINITY} : ValueRange{0, distance});
        return {
            area, 0,
            zone.part == Part::core ? "the segment is nowhere thicker than that shell" : "that is less than a voxel"};
    }

    Selection operator()(const shape::Gaps& gaps) const {
        const Area drawn = trimmed(LabelSet::only(edit_.label));
        if (drawn.has_no_box()) return nothing(empty_segment);
        Area filled(device_, drawn.box());
        if (fill_between_slices(as_volume(device_, drawn.block(), grid().spacing), gaps.axis,
                                as_volume(device_, filled.block())) == 0)
            return nothing("the segment is not drawn in slices with empty ones between them");
        filled.drop(drawn);
        return {filled};
    }

    void follow_rules(Area& area) const {
        using Place = EditRules::Place;
        const EditRules& rules = edit_.rules;
        if (rules.intensities) area.keep_values(values(), *rules.intensities);
        if (rules.place == Place::outside_all) {
            area.drop(segments_.members(LabelSet::all(), area.box()));
        } else if (rules.place != Place::anywhere) {
            area.keep(segments_.members(
                rules.place == Place::inside_one ? LabelSet::only(rules.inside) : LabelSet::all(), area.box()));
        }
        if (edit_.overwrites() && !rules.locked.empty()) area.drop(segments_.members({rules.locked}, area.box()));
    }

private:
    struct Seed {
        Index3 voxel{};
        std::uint32_t label = 0;
    };

    static constexpr const char* empty_segment = "the segment is empty";
    static constexpr const char* no_segment = "no segment that can be edited lies there";

    [[nodiscard]] const Grid& grid() const { return ground_.header.grid; }
    [[nodiscard]] Vector3 index_of(const Vector3& position) const {
        return glm::inverse(to_world_) * glm::dvec4(position, 1);
    }
    [[nodiscard]] Vector3 position_of(const Index3& voxel) const { return to_world_ * glm::dvec4(centre_of(voxel), 1); }
    [[nodiscard]] Selection nothing(const char* remark) const { return {{device_, {}}, 0, remark}; }

    [[nodiscard]] const Block& values() const {
        if (!ground_.values) throw Error("an edit needs intensities, but the scan holds labels");
        return *ground_.values;
    }

    [[nodiscard]] Area trimmed(const LabelSet& set) const {
        Area area = segments_.members(set, segments_.box());
        area.trim();
        return area;
    }

    [[nodiscard]] Area piece_at(const Seed& seed) const {
        Area area = trimmed(LabelSet::only(seed.label));
        area.keep_connected(seed.voxel, 26);
        return area;
    }

    /// A click on a surface in 3D may fall just beside it, so the neighbours count too, the nearest first.
    [[nodiscard]] Seed seed_at(const shape::Island& island) const {
        const Vector3 index = index_of(island.point);
        std::vector<Index3> voxels;
        for (int i = 0; i < 27; ++i) {
            const Vector3 near = glm::floor(index + 0.5) + centre_of(voxel_at(i, {3, 3, 3})) - 1.0;
            if (grid().voxel_nearest(near))
                voxels.push_back({std::llround(near.x), std::llround(near.y), std::llround(near.z)});
        }
        if (voxels.empty()) return {};
        std::ranges::stable_sort(voxels, {},
                                 [&](const Index3& voxel) { return glm::distance(centre_of(voxel), index); });
        const LabelSet editable{edit_.rules.locked, true};
        Seed best;
        std::size_t best_rank = SIZE_MAX;
        for (const Block& layer : segments_.layers()) {
            const std::vector<double> labels = gather(device_, layer, voxels);
            for (std::size_t i = 0; i < labels.size(); ++i) {
                const auto label = static_cast<std::uint32_t>(std::llround(labels[i]));
                const std::size_t rank = label == island.label ? i : i + labels.size();
                if (label == 0 || rank >= best_rank || (!editable.contains(label) && label != island.label)) continue;
                best = {voxels[i], editable.contains(label) ? label : 0};
                best_rank = rank;
            }
        }
        return best;
    }

    const SegmentLayers& segments_;
    Device& device_;
    const EditGround& ground_;
    const Edit& edit_;
    glm::dmat4 to_world_;
};

}  // namespace

Selection select_voxels(const SegmentLayers& segments, const EditGround& ground, const Edit& edit) {
    const Selector selector(segments, ground, edit);
    Selection selection = std::visit(selector, edit.shape);
    Area& area = selection.area;
    if (edit.is_outside && selection.remark.empty()) {
        // The box of an island holds all of its segment, and a flat polygon keeps to its slice.
        const auto* polygon = std::get_if<shape::Polygon>(&edit.shape);
        if (selection.owner == 0) area = area.within(segments.box());
        area.invert();
        if (polygon != nullptr && polygon->is_flat)
            area.keep(selector(whole_plane(polygon->projection)).area.within(segments.box()));
    }
    area.trim();
    if (area.has_no_box()) {
        if (selection.remark.empty()) selection.remark = "it covers no voxel";
        return selection;
    }
    const EditRules& rules = edit.rules;
    if (rules.intensities || rules.place != EditRules::Place::anywhere || !rules.locked.empty()) {
        selector.follow_rules(area);
        area.trim();
    }
    selection.remark = area.has_no_box() ? "the rules, or hidden and locked segments, leave it no voxel" : "";
    return selection;
}

}  // namespace voxwright
