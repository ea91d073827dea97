#pragma once

#include "app/engine/evaluator.hpp"
#include "render/interop/staging.hpp"

namespace voxwright {

/// Which slices are visible.
struct SliceChoice {
    /// A voxel of the original.
    Index3 cursor{};
    /// In the grid's unit.
    double thickness = 0;

    /// The voxels of a result that the view along an axis shows.
    [[nodiscard]] Box box_in(const Header& result, int axis) const;
    bool operator==(const SliceChoice&) const = default;
};

/// A volume whose block holds at least that box of its grid.
using BoxMaker = std::function<DeviceVolume(const Box& box)>;

/// Runs a step for single boxes. It is empty if the step needs the whole volume, or if its halo is so wide that little
/// would be gained for the three slices.
BoxMaker box_maker_for(Device& device, const Plan& plan, const DeviceVolume& input, const SliceChoice& slices);

/// Turns results into layers on the worker's thread, and remembers those in use, so that what has not changed is not
/// sent to a texture again.
class LayerStager {
public:
    LayerStager(Device& device, const Staging& staging) : device_(device), staging_(staging) {}

    Layers layers_of(const ShownVolume& shown, const LabelStyle& style);
    /// Forgets what `layers_of` has not been asked for since the last call.
    void forget_unused();

    /// One box of a result at full resolution, for a slice view.
    Layers slice_of(const ShownVolume& shown, const Box& box, const LabelStyle& style);

private:
    struct Staged {
        Buffer source;
        LabelStyle style;
        Layers part;
        bool is_used = true;
    };

    Layers remembered_part_of(const DeviceVolume& volume, const LabelStyle& style);

    Device& device_;
    Staging staging_;
    std::vector<Staged> staged_;
};

}  // namespace voxwright
