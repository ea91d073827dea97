#pragma once

#include "core/compute/separable.hpp"
#include "filters/plans.hpp"

namespace voxwright {

enum class Operator { dilate, erode };

/// A structuring element, decomposed as far as results stay exact: a box into lines, a cone into steps that double,
/// and anything else into chords.
class Element {
public:
    /// The parameters that `of` reads, apart from the radius.
    static std::vector<Parameter> shape_parameters();
    /// `radius` is in voxels, and unused where `given` has an element's file.
    static Element of(const Invocation& given, const Vector3& radius, const Header& input);

    [[nodiscard]] const Index3& reach() const { return reach_; }
    /// Such a box is quicker if it does not overwrite its input, and then needs next to no scratch.
    [[nodiscard]] bool is_small_box() const { return passes_.empty() && SeparableFilter::maximum(reach_).is_small(); }
    [[nodiscard]] bool is_flat() const { return is_flat_; }
    [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
    /// A type that holds any result before it is saturated.
    [[nodiscard]] VoxelType exact_type() const { return exact_type_; }

    /// The blocks may be one. Each has the input's type or the exact one.
    void apply(Device& device, Operator operation, const Block& input, const Block& output) const;
    /// Applies `first` and then the other operator, and saturates only at the end.
    void apply_both(Device& device, Operator first, const Block& input, const Block& output) const;
    /// At most what `apply` allocates, and `apply_both`.
    [[nodiscard]] std::int64_t scratch_for_one(const Device& device, const Index3& size, bool in_place) const;
    [[nodiscard]] std::int64_t scratch_for_both(const Device& device, const Index3& size) const;

private:
    void add_pass(const Volume& heights);
    void add_cone(const Index3& radius, double slope);
    Volume checked_heights(const VolumeFile& file);
    double whole_if_needed(double height);

    VoxelType type_ = VoxelType::uint8;
    VoxelType exact_type_ = VoxelType::uint8;
    Index3 reach_{};
    bool is_flat_ = true;
    /// With no passes, it is a box. Each holds the stencil of a dilation and of an erosion.
    std::vector<std::array<Stencil, 2>> passes_;
    std::vector<std::string> warnings_;
};

}  // namespace voxwright
