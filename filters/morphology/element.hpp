#pragma once

#include "core/compute/separable.hpp"
#include "filters/plans.hpp"

namespace voxwright {

/// `dilate_mirrored` takes the maximum over the voxels of which `erode` takes the minimum.
enum class Operator { dilate, erode, dilate_mirrored };

/// Offsets that follow each other along x.
struct OffsetChord {
    Index3 start{};
    std::int64_t length = 1;
};

/// A structuring element, decomposed as far as results stay exact: a box into lines, a cone into steps that double,
/// and anything else into chords.
class Element {
public:
    /// The parameters that `of` reads, apart from the radius.
    static std::vector<Parameter> shape_parameters();
    /// `radius` is in voxels, and unused where `given` has an element's file.
    static Element of(const Invocation& given, const Vector3& radius, const Header& input);

    [[nodiscard]] const Index3& halo() const { return halo_; }
    /// Such a box is quicker if it does not overwrite its input, and then needs next to no scratch.
    [[nodiscard]] bool is_small_box() const { return passes_.empty() && SeparableFilter::maximum(halo_).is_small(); }
    [[nodiscard]] bool is_flat() const { return is_flat_; }
    [[nodiscard]] bool is_from_file() const { return is_from_file_; }
    /// The offsets at which the dilation by a flat element looks.
    [[nodiscard]] std::vector<OffsetChord> dilation_chords() const;
    [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
    /// A type that holds any result before it is saturated.
    [[nodiscard]] VoxelType exact_type() const { return exact_type_; }

    /// The blocks may be one. Each has the input's type or the exact one.
    void apply(Device& device, Operator operation, const Block& input, const Block& output) const;
    /// Applies `first` and then the other operator, and saturates only at the end. A mask or labels are closed as if
    /// background went on beyond the block, so that no object is joined to a border.
    void apply_both(Device& device, Operator first, const Block& input, const Block& output) const;
    /// At most what `apply` allocates, and `apply_both`.
    [[nodiscard]] std::int64_t scratch_for_one(const Device& device, const Index3& size, bool in_place) const;
    [[nodiscard]] std::int64_t scratch_for_both(const Device& device, Operator first, const Index3& block) const;

private:
    [[nodiscard]] bool pads_for(Operator first) const {
        return first == Operator::dilate && kind_ != Kind::intensity && is_flat_;
    }
    void apply_in_turn(Device& device, Operator first, const Block& input, const Block& output) const;
    void add_pass(const Volume& heights);
    void add_cone(const Index3& radius, double slope);
    Volume checked_heights(const VolumeFile& file);
    double whole_if_needed(double height);

    VoxelType type_ = VoxelType::uint8;
    VoxelType exact_type_ = VoxelType::uint8;
    Index3 halo_{};
    bool is_flat_ = true;
    bool is_from_file_ = false;
    Kind kind_ = Kind::intensity;
    /// With no passes, it is a box. Each holds the stencil of each `Operator`; the last is made only for labels.
    std::vector<std::vector<Stencil>> passes_;

    std::vector<std::string> warnings_;
};

}  // namespace voxwright
