#pragma once

#include <memory>
#include <variant>

#include "filters/painting/painted.hpp"

namespace voxwright {

/// The ways in which an edit selects voxels. Positions and lengths are in patient space.
namespace shape {

struct Everywhere {};

/// The voxels of the edit's grid that a brush has covered.
struct Brush {
    Painted voxels;
};

/// A polygon on the screen. What it winds around is inside, however often.
struct Polygon {
    /// Takes a position to (x, y, depth, w), which the screen shows at (x / w, y / w) if w is positive.
    glm::dmat4 projection{1.0};
    std::vector<glm::dvec2> corners;
    /// Whether it holds only the slice at depth 0, and not all that lies before and behind.
    bool is_flat = false;
    /// Whether it leaves out the background.
    bool takes_only_segments = false;
};

/// The connected region whose values differ from the seed's by at most the tolerance.
struct SimilarValues {
    Vector3 seed{};
    double tolerance = 0;
    /// Of the slice that it stays in, if it does.
    std::optional<Vector3> normal;
};

/// The connected piece of a segment at a point.
struct Island {
    Vector3 point{};
    /// The segment to prefer where several lie there.
    std::uint32_t label = 0;
};

/// The part of an island that lies beyond its narrowest or darkest place on the way to a second seed.
struct CutOff {
    Island island;
    Vector3 seed{};
};

struct Segment {
    std::uint32_t label = 0;
    /// Whether its voxels move to the edit's segment, and no other segment changes.
    bool is_absorbed = false;
};

/// What lies within a distance of the surface of the edit's segment, outside it or inside, or else deeper than that.
struct Zone {
    enum class Part { margin, rim, core };
    Part part = Part::margin;
    double distance = 0;
};

/// What fills the edit's segment between the slices that hold it.
struct Gaps {
    /// Through those slices, in the grid's order. By default it is found.
    std::optional<int> axis;
};

}  // namespace shape

/// What limits an edit, whatever its tool.
struct EditRules {
    enum class Place { anywhere, inside_any, outside_all, inside_one };

    std::optional<ValueRange> intensities;
    Place place = Place::anywhere;
    /// The segment for `inside_one`.
    std::uint32_t inside = 0;
    /// Whether what is added leaves other segments as they are, and does not overwrite them.
    bool overlaps = false;
    /// The segments that were locked or hidden.
    std::vector<std::uint32_t> locked;
};

/// One operation of a hand tool.
struct Edit {
    enum class Action { add, erase, smooth };

    std::variant<shape::Everywhere, shape::Brush, shape::Polygon, shape::SimilarValues, shape::Island, shape::CutOff,
                 shape::Segment, shape::Zone, shape::Gaps>
        shape;
    Action action = Action::add;
    /// The segment that it changes. With 0, it adds a new label, and erases or smooths all. An island is always taken
    /// from its own segment.
    std::uint32_t label = 0;
    /// Whether it acts on all that the shape leaves out.
    bool is_outside = false;
    /// For smoothing.
    double sigma = 0;
    EditRules rules;
    /// The scan's when the edit was made. It stays on those voxels if the voxel size is corrected later.
    Grid grid;

    /// Whether the result at each voxel depends on that voxel alone.
    [[nodiscard]] bool is_pointwise() const;
    /// Whether it takes what it adds from all other segments.
    [[nodiscard]] bool overwrites() const;
    /// Whether its segment must have a layer of its own.
    [[nodiscard]] bool needs_own_layer() const { return action == Action::add && rules.overlaps && label != 0; }
};

/// An immutable list, which shares its beginning with the lists that it grew from. So undo can keep all of them.
class EditList {
public:
    [[nodiscard]] std::size_t size() const { return last_ ? last_->size : 0; }
    [[nodiscard]] bool empty() const { return last_ == nullptr; }
    [[nodiscard]] const Edit& back() const { return last_->edit; }
    [[nodiscard]] EditList with(Edit edit) const;
    [[nodiscard]] EditList without_back() const { return EditList(last_->before); }
    [[nodiscard]] bool begins_with(const EditList& start) const;
    /// Its beginnings that are longer than `count`, in rising order. Each ends in one of its edits.
    [[nodiscard]] std::vector<EditList> beginnings(std::size_t count = 0) const;

    EditList() = default;
    bool operator==(const EditList&) const = default;

private:
    struct Link {
        Edit edit;
        std::size_t size = 0;
        mutable std::shared_ptr<const Link> before;
    };

    explicit EditList(std::shared_ptr<const Link> last) : last_(std::move(last)) {}

    std::shared_ptr<const Link> last_;
};

/// From the indices of a result to those of the original grid, on which strokes and edits are made.
glm::dmat4 to_original_indices(const Header& result);

}  // namespace voxwright
