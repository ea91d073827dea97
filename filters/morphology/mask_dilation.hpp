#pragma once

#include <optional>

#include "filters/morphology/centred_chords.hpp"

namespace voxwright {

/// Dilates or erodes a uint8 mask by a ball or a diamond, at a cost that hardly grows with the radius. See
/// mask_dilation.cl for the method.
class MaskDilation {
public:
    /// Gives nothing for the rare element whose surface passes so near an offset that float sums might misplace it.
    static std::optional<MaskDilation> of(const CentredChords& chords, const Vector3& radius, bool is_ball);

    /// The blocks may be the same. It gives false, and writes nothing, for a mask with other values than 0 and 1.
    [[nodiscard]] bool apply(Device& device, bool dilates, const Block& input, const Block& output) const;
    static std::int64_t scratch_bytes(const Index3& size);

private:
    /// The `Metric` of mask_dilation.cl.
    struct Metric {
        float x_weight, y_weight, z_radius, limit;
        std::int32_t is_ball, y_radius;
    };

    explicit MaskDilation(const Metric& metric) : metric_(metric) {}

    Metric metric_;
};

}  // namespace voxwright
