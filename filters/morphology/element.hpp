#pragma once

#include "core/compute/separable.hpp"
#include "core/warning.hpp"
#include "filters/morphology/mask_dilation.hpp"
#include "filters/plans.hpp"

namespace voxwright {

/// `dilate_mirrored` takes the maximum over the voxels of which `erode` takes the minimum.
enum class Operator { dilate, erode, dilate_mirrored };

/// A run of consecutive offsets along x.
struct OffsetChord {
    Index3 start{};
    std::int64_t length = 1;
};

/// A structuring element, decomposed as far as results stay exact: a box into lines, a cone into steps of doubling
/// size, and any other shape into chords. A mask takes a large ball or diamond by its distances.
class Element {
public:
    /// The parameters that `of` reads, apart from the radius.
    static std::vector<Parameter> shape_parameters();
    /// `radius` is in voxels. It is ignored if `given` names an element file.
    static Element of(const Invocation& given, const Vector3& radius, const Header& input);

    [[nodiscard]] const Index3& halo() const { return halo_; }
    /// A small box and a single sweep are faster if they do not run in place, and then need almost no scratch memory.
    [[nodiscard]] bool runs_apart() const {
        return is_box() ? SeparableFilter::maximum(halo_).is_small()
                        : sweeps_.size() == 1 && (kind_ != Kind::mask || !mask_dilation_);
    }
    [[nodiscard]] bool is_flat() const { return is_flat_; }
    [[nodiscard]] bool is_from_file() const { return is_from_file_; }
    /// Whether it raises or lowers even a volume that has one value.
    [[nodiscard]] bool shifts_values() const { return highest_ != 0; }
    /// The offsets that dilation by a flat element reads.
    [[nodiscard]] std::vector<OffsetChord> dilation_chords() const;
    [[nodiscard]] const Warnings& warnings() const { return warnings_; }
    /// A type that holds any result before it is saturated.
    [[nodiscard]] VoxelType exact_type() const { return exact_type_; }

    /// `input` and `output` may be the same block. Each has the input's type or `exact_type`, or for labels also uint8.
    void apply(Device& device, Operator operation, const Block& input, const Block& output) const;
    /// Opening or closing: applies `first` and then the other operator, and saturates only at the end. A mask or labels
    /// are closed as if padded with background, so that no object is joined to the border.
    void apply_both(Device& device, Operator first, const Block& input, const Block& output) const;
    /// Upper bounds on the memory that `apply` and `apply_both` allocate.
    [[nodiscard]] std::int64_t scratch_for_one(const Device& device, const Index3& size, bool in_place) const;
    [[nodiscard]] std::int64_t scratch_for_both(const Device& device, Operator first, const Index3& block) const;

private:
    [[nodiscard]] bool pads_for(Operator first) const {
        return first == Operator::dilate && kind_ != Kind::intensity && is_flat_;
    }
    [[nodiscard]] bool is_box() const { return passes_.empty() && centred_.empty(); }
    /// The boxes that the results of all sweeps but the last must cover.
    [[nodiscard]] std::vector<Box> boxes_between_sweeps(const Box& box) const;
    /// The largest of those. With equal buffers, each sweep reuses an earlier one.
    [[nodiscard]] std::int64_t bytes_between_sweeps(const Index3& size) const;
    void sweep(Device& device, bool dilates, const Block& input, const Block& output) const;
    void add_shape(const std::string& shape, const Vector3& radius, const Index3& halo);
    void add_round(const Vector3& radius);
    void apply_in_turn(Device& device, Operator first, const Block& input, const Block& output) const;
    void add_pass(const Volume& heights);
    void add_cone(const Index3& radius, double slope);
    Volume checked_heights(const VolumeFile& file);
    double whole_if_needed(double height);

    VoxelType type_ = VoxelType::uint8;
    VoxelType exact_type_ = VoxelType::uint8;
    Index3 halo_{};
    double highest_ = 0;
    bool is_flat_ = true;
    bool is_from_file_ = false;
    Kind kind_ = Kind::intensity;
    /// The elements whose sum is a ball, a diamond, a cross or a round shape, and the ways to apply them.
    std::vector<CentredChords> centred_;
    std::vector<ChordSweep> sweeps_;
    std::optional<MaskDilation> mask_dilation_;
    /// For a cone or a file. Each pass holds one stencil for each `Operator`; the last of these is built only for
    /// labels.
    std::vector<std::vector<Stencil>> passes_;

    Warnings warnings_;
};

}  // namespace voxwright
