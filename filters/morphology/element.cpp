#include "filters/morphology/element.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "filters/morphology/chords.hpp"
#include "filters/morphology/shapes.hpp"

namespace voxwright {

namespace {

/// Below this radius, the ball itself is as quick as its approximation.
constexpr double least_round_radius = 10;
/// From so many chords on, a mask is quicker by its distances.
constexpr std::size_t least_chords_for_distances = 100;
constexpr double absent = std::numeric_limits<double>::quiet_NaN();
/// Sums of heights up to this value stay far from the limits of int32.
constexpr double largest_whole_height = 1 << 24;

Volume heights_within(const Index3& halo, const std::function<double(const Index3& offset)>& height_at) {
    const Index3 size{2 * halo[0] + 1, 2 * halo[1] + 1, 2 * halo[2] + 1};
    Volume heights({.type = VoxelType::float32, .grid = {.size = size}});
    for (std::int64_t offset = 0; offset < voxel_count(size); ++offset) {
        const Index3 voxel = voxel_at(offset, size);
        heights.set(voxel, height_at({voxel[0] - halo[0], voxel[1] - halo[1], voxel[2] - halo[2]}));
    }
    return heights;
}

Index3 with_margin(const Index3& size, const Index3& margin) {
    return {size[0] + 2 * margin[0], size[1] + 2 * margin[1], size[2] + 2 * margin[2]};
}

}  // namespace

std::vector<Parameter> Element::shape_parameters() {
    return {{"shape", "The shape of the structuring element; round is nearly a ball, and much faster at large radii",
             ChoiceType{{"box", "ball", "round", "diamond", "cross", "cone"}, "box"}},
            {"slope", "The drop in a cone's height per voxel of distance from its centre", NumberType{.most = 1e5}}};
}

Element Element::of(const Invocation& given, const Vector3& radius, const Header& input) {
    Element element;
    element.type_ = element.exact_type_ = input.type;
    element.kind_ = input.kind;
    const std::string& shape = given.word("shape");
    // A radius beyond the volume's size has no effect, except on the background padding that is used to close a mask.
    Index3 halo = whole_voxels(radius);
    for (int axis = 0; axis < 3; ++axis) {
        if (input.kind == Kind::intensity || input.grid.size[axis] == 1)
            halo[axis] = std::min(halo[axis], input.grid.size[axis] - 1);
    }

    const auto* file = given.find<VolumeFile>("element");
    if (file != nullptr) {
        element.is_from_file_ = true;
        element.add_pass(element.checked_heights(*file));
        // The other elements are highest at their centre, so their results never leave the type's range.
        element.exact_type_ = element.passes_.front().front().between;
    } else if (shape == "cone" && element.whole_if_needed(given.number("slope")) > 0) {
        element.add_cone(halo, element.whole_if_needed(given.number("slope")));
    } else if (shape == "box" || shape == "cone") {
        element.halo_ = halo;
    } else if (shape == "round" && glm::compMax(radius) >= least_round_radius) {
        // An axis of one voxel has no reach.
        element.add_round(radius * glm::min(centre_of(halo), 1.0));
    } else {
        element.add_shape(shape == "round" ? "ball" : shape, radius, halo);
    }
    if (file != nullptr ? element.halo_ == Index3{} : whole_voxels(radius) == Index3{}) {
        element.warnings_.emplace_back("the structuring element is only one voxel");
    }
    return element;
}

void Element::add_shape(const std::string& shape, const Vector3& radius, const Index3& halo) {
    const CentredChords& chords = centred_.emplace_back(chords_of_shape(shape, radius, halo));
    halo_ = halo;
    if (kind_ != Kind::intensity && shape != "cross" && chords.size() >= least_chords_for_distances)
        mask_dilation_ = MaskDilation::of(chords, radius, shape == "ball");
    sweeps_.emplace_back(chords);
}

void Element::add_round(const Vector3& radius) {
    centred_ = ellipses_of_round(radius);
    for (const CentredChords& ellipse : centred_) {
        const Index3& own = sweeps_.emplace_back(ellipse).halo();
        for (int axis = 0; axis < 3; ++axis) halo_[axis] += own[axis];
    }
}

void Element::add_pass(const Volume& heights) {
    std::vector<Stencil>& pass = passes_.emplace_back(
        std::vector{chord_stencil(heights, Operator::dilate, type_), chord_stencil(heights, Operator::erode, type_)});
    if (kind_ == Kind::labels) pass.push_back(chord_stencil(heights, Operator::dilate_mirrored, type_));
    const Stencil& added = pass.front();
    for (int axis = 0; axis < 3; ++axis) halo_[axis] += added.halo[axis];
    is_flat_ &= !added.takes_heights;
}

// A cone is the sum of three lines. Along each, a cone of radius r and the three points 0 and ±d make a cone of radius
// r + d, as long as d ≤ r + 1.
void Element::add_cone(const Index3& radius, double slope) {
    for (int axis = 0; axis < 3; ++axis) {
        while (halo_[axis] < radius[axis]) {
            Index3 step{};
            step[axis] = std::min(halo_[axis] + 1, radius[axis] - halo_[axis]);
            add_pass(heights_within(step, [&](const Index3& offset) {
                if (offset[axis] == 0) return 0.0;
                return std::abs(offset[axis]) == step[axis] ? -slope * static_cast<double>(step[axis]) : absent;
            }));
        }
    }
}

double Element::whole_if_needed(double height) {
    if (type_ == VoxelType::float32 || std::isnan(height)) return height;
    if (std::abs(height) > largest_whole_height)
        throw Error("heights on an integer volume must be within ±{}", largest_whole_height);
    if (height != std::nearbyint(height) && warnings_.empty()) {
        warnings_.emplace_back("the volume holds integers, so heights were rounded to whole numbers");
    }
    return std::nearbyint(height);
}

Volume Element::checked_heights(const VolumeFile& file) {
    const Volume& stored = *file.volume;
    const Index3 halo = centre_of_odd(file, "element");
    highest_ = absent;
    Volume heights = heights_within(halo, [&](const Index3& offset) {
        double height = stored.at({offset[0] + halo[0], offset[1] + halo[1], offset[2] + halo[2]});
        if (stored.header().type != VoxelType::float32) height = height != 0 ? 0 : absent;
        if (std::isinf(height)) throw Error("the element '{}' holds an infinite height; use NaN for absent", file.name);
        height = whole_if_needed(height);
        highest_ = std::fmax(highest_, height);
        return height;
    });
    if (std::isnan(highest_)) throw Error("the element '{}' is empty: every voxel of it is absent", file.name);
    return heights;
}

std::vector<OffsetChord> Element::dilation_chords() const {
    if (!passes_.empty()) return chords_of(passes_.front().front());
    std::vector<OffsetChord> chords;
    if (!centred_.empty()) {
        for (const auto& [y, z, half_width] :
             std::accumulate(centred_.begin() + 1, centred_.end(), centred_.front(), minkowski_sum))
            chords.push_back({{-half_width, y, z}, 2 * half_width + 1});
        return chords;
    }
    for (std::int64_t z = -halo_[2]; z <= halo_[2]; ++z) {
        for (std::int64_t y = -halo_[1]; y <= halo_[1]; ++y) chords.push_back({{-halo_[0], y, z}, 2 * halo_[0] + 1});
    }
    return chords;
}

// A path of steps between two voxels of the volume may leave it, by as much as it has come and has yet to go.
std::vector<Box> Element::boxes_between_sweeps(const Box& box) const {
    std::vector<Box> boxes;
    Index3 done{};
    for (const ChordSweep& own : std::span(sweeps_).first(sweeps_.size() - 1)) {
        Box& wider = boxes.emplace_back(box);
        for (const int axis : {1, 2}) {
            done[axis] += own.halo()[axis];
            const std::int64_t margin = std::min(done[axis], halo_[axis] - done[axis]);
            wider.origin[axis] -= margin;
            wider.size[axis] += 2 * margin;
        }
    }
    return boxes;
}

std::int64_t Element::bytes_between_sweeps(const Index3& size) const {
    std::int64_t most = 0;
    for (const Box& box : boxes_between_sweeps({.size = size})) most = std::max(most, block_bytes(type_, box.size));
    return round_up(most, 256);
}

void Element::sweep(Device& device, bool dilates, const Block& input, const Block& output) const {
    Block latest = input;
    auto next = sweeps_.begin();
    for (const Box& box : boxes_between_sweeps(input.box)) {
        const Block result{device.allocate(bytes_between_sweeps(input.size())), input.type, box};
        next++->apply(device, dilates, latest, result);
        latest = result;
    }
    const Block result{latest.buffer == output.buffer ? device.allocate(input.bytes()) : output.buffer, input.type,
                       input.box};
    next->apply(device, dilates, latest, result);
    device.copy(result.buffer, output.buffer, output.bytes());
}

void Element::apply(Device& device, Operator operation, const Block& input, const Block& output) const {
    if (mask_dilation_ && input.type == VoxelType::uint8 &&
        mask_dilation_->apply(device, operation != Operator::erode, input, output))
        return;
    if (!sweeps_.empty()) return sweep(device, operation != Operator::erode, input, output);
    if (is_box()) {
        (operation != Operator::erode ? SeparableFilter::maximum : SeparableFilter::minimum)(halo_).apply(device, input,
                                                                                                          output);
    }
    for (std::size_t i = 0; i < passes_.size(); ++i) {
        const Device::Watch watch(device, device.progress().share(i, passes_.size()));
        passes_[i].at(static_cast<std::size_t>(operation)).apply(device, i == 0 ? input : output, output);
    }
}

void Element::apply_both(Device& device, Operator first, const Block& input, const Block& output) const {
    if (!pads_for(first)) return apply_in_turn(device, first, input, output);
    const Block padded = allocate_block(device, input.type, {.size = with_margin(input.size(), halo_)});
    pad_block(device, input, {-halo_[0], -halo_[1], -halo_[2]}, padded, padded.size()[2], Stencil::Border::lowest);
    apply_in_turn(device, first, padded, padded);
    copy_part(device, padded, halo_, output);
}

void Element::apply_in_turn(Device& device, Operator first, const Block& input, const Block& output) const {
    const Block between =
        output.type == exact_type_ && !runs_apart() ? output : allocate_block(device, exact_type_, input.box);
    {
        const Device::Watch watch(device, device.progress().share(0, 2));
        apply(device, first, input, between);
    }
    const Device::Watch watch(device, device.progress().share(1, 2));
    apply(device, first == Operator::dilate ? Operator::erode : Operator::dilate, between, output);
}

std::int64_t Element::scratch_for_one(const Device& device, const Index3& size, bool in_place) const {
    if (is_box()) return SeparableFilter::maximum(halo_).scratch_bytes(device, type_, size, in_place);

    std::int64_t most = 0;
    if (!sweeps_.empty()) {
        for (const ChordSweep& own : sweeps_) most = std::max(most, own.scratch_bytes());
        if (sweeps_.size() > 1) return most + 2 * bytes_between_sweeps(size);
        return most + std::max(in_place ? round_up(block_bytes(type_, size), 256) : 0,
                               mask_dilation_ ? MaskDilation::scratch_bytes(size) : 0);
    }
    for (const auto& pass : passes_) {
        most = std::max({most, pass.front().scratch_bytes(type_, size), pass.front().scratch_bytes(exact_type_, size)});
    }
    return most;
}

std::int64_t Element::scratch_for_both(const Device& device, Operator first, const Index3& block) const {
    const Index3 size = pads_for(first) ? with_margin(block, halo_) : block;
    const bool has_between = exact_type_ != type_ || runs_apart();
    return (pads_for(first) ? round_up(block_bytes(type_, size), 256) : 0) +
           scratch_for_one(device, size, !runs_apart()) +
           (has_between ? round_up(block_bytes(exact_type_, size), 256) : 0);
}

}  // namespace voxwright
