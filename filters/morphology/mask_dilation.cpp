#include "filters/morphology/mask_dilation.hpp"

#include <algorithm>
#include <limits>

#include "filters/morphology/shapes.hpp"

namespace voxwright {

namespace {

std::int64_t words_in_row(const Index3& size) {
    return divide_up(size[0], 32);
}

}  // namespace

std::optional<MaskDilation> MaskDilation::of(const CentredChords& chords, const Vector3& radius, bool is_ball) {
    const Index3 halo = halo_of(chords);
    // Along an axis without a reach, one step must cost more than the limit.
    Vector3 scale = radius;
    for (int axis = 0; axis < 3; ++axis) {
        if (halo[axis] == 0) scale[axis] = 0.5;
    }
    // The limit lies midway between the outermost offset of the element and the innermost one outside it.
    double inside = 1 - 1 / glm::compMax(scale);
    double outside = std::numeric_limits<double>::infinity();
    CentredChords around = minkowski_sum(chords, {{-1, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 1, 0}, {0, 0, 0}});
    auto chord = chords.begin();
    for (const CentredChord& row : around) {
        const bool is_held = chord != chords.end() && chord->y == row.y && chord->z == row.z;
        const std::int64_t end = is_held ? chord++->half_width : -1;
        if (is_held) inside = std::max(inside, gauge_of({end, row.y, row.z}, scale, is_ball));
        outside = std::min(outside, gauge_of({end + 1, row.y, row.z}, scale, is_ball));
    }
    if (outside - inside < 2e-6) return std::nullopt;
    return MaskDilation({static_cast<float>(gauge_of({1, 0, 0}, scale, is_ball)),
                         static_cast<float>(gauge_of({0, 1, 0}, scale, is_ball)), static_cast<float>(scale.z),
                         static_cast<float>((inside + outside) / 2), is_ball ? 1 : 0, narrow(halo[1])});
}

bool MaskDilation::apply(Device& device, bool dilates, const Block& input, const Block& output) const {
    constexpr std::int64_t span = 8;
    const std::int64_t lanes = lanes_for(device, VoxelType::float32);
    const Program program =
        Program{{"segmentation/bits.cl", "segmentation/row_distance.cl", "morphology/mask_dilation.cl"}}.define("LANES",
                                                                                                                lanes);
    const Index3& size = input.size();
    const std::int32_t erodes = dilates ? 0 : 1;
    const std::int64_t across = input.pitch() / lanes;
    const std::int64_t words = words_in_row(size) * input.rows();
    const Buffer bits = device.allocate(4 * words);
    const Buffer exceeds_one = device.allocate_cleared(4);
    device.launch_each(program, "pack_sources", words,
                       {input.buffer, input.shape(), narrow(words_in_row(size)), words, erodes, bits, exceeds_one});
    if (device.download<std::uint32_t>(exceeds_one, 1).front() != 0) return false;
    const Buffer between = device.allocate(input.bytes());
    device.launch_each(program, "measure_gaps", across * input.rows(),
                       {bits, narrow(words_in_row(size)), narrow(across), across * input.rows(), between});
    const std::int64_t items = across * divide_up(size[1], span) * size[2];
    device.launch_each(program, "measure_covers", items, {between, input.shape(), items, metric_, output.buffer},
                       static_cast<double>(4 * span * lanes * (metric_.y_radius + span)));
    const std::int64_t plane = across * size[1];
    const auto operations = static_cast<double>(4 * lanes * size[2]);
    device.launch_each(program, "carry_covers", plane, {output.buffer, plane, narrow(size[2]), 0, erodes, between},
                       operations);
    device.launch_each(program, "carry_covers", plane, {between, plane, narrow(size[2]), 1, erodes, output.buffer},
                       operations);
    return true;
}

std::int64_t MaskDilation::scratch_bytes(const Index3& size) {
    return round_up(4 * words_in_row(size) * size[1] * size[2], 256) + 256 +
           round_up(block_bytes(VoxelType::uint8, size), 256);
}

}  // namespace voxwright
