// Lists the slices that hold each label. Every slice along one axis holds a voxel that has no neighbour of its label
// before it along the previous axis, so only such faces are visited. An entry counts them, and those along x also count
// the voxels of their runs.
kernel void list_slices(global const INPUT* labels, Shape shape, int2 owned, int first_slice, global uint* words,
                        uint mask) {
    const PairTable table = {words, mask};
    FOR_EACH_SET_VOXEL (at, shape, labels + offset_in(shape, at)) {
        global const INPUT* own = labels + offset_in(shape, at);
        const INPUT label = *own;
        if (label == 0 || at.z < owned.x || at.z >= owned.y) continue;
        if (at.x == 0 || own[-1] != label) {
            int length = 1;
            while (at.x + length < shape.x && own[length] == label) ++length;
            global uint* counts = claim(table, label, 3 * at.y + 2);
            atomic_inc(counts);
            atomic_add(counts + 1, length);
        }
        if (at.y == 0 || own[-shape.pitch] != label) atomic_inc(claim(table, label, 3 * (at.z + first_slice) + 3));
        if (at.z == 0 || own[-row_start(shape, 0, 1)] != label) atomic_inc(claim(table, label, 3 * at.x + 1));
    }
}

// From the edge of a drawn shape, and negative within it. `maps` has the distances inside and outside each of the two.
INLINE float signed_distance(global const float* maps, Shape shape, int which, int2 at, float2 spacing) {
    const int2 held = clamp(at, (int2)0, (int2)(shape.x - 1, shape.y - 1));
    const float inside = maps[offset_in(shape, (int3)(held, 2 * which))];
    const float outside = maps[offset_in(shape, (int3)(held, 2 * which + 1))];
    const float half_voxel = 0.5f * fmin(spacing.x, spacing.y);
    return inside > 0 ? half_voxel - inside : outside - half_voxel + length(convert_float2(at - held) * spacing);
}

// Shape-based interpolation: blends the two signed distances, while the shapes slide along `shift`. `start` is the
// place of the part in the maps, with the depth from the first drawn slice, and `axes` gives the volume's axis for
// each.
kernel void fill_gap(global INPUT* labels, Shape whole, int4 first, Shape part, global const float* maps, Shape shape,
                     int4 start, int4 axes, int depth, int2 shift, float2 spacing, uint label) {
    FOR_EACH_VOXEL (at, part) {
        global INPUT* own = labels + offset_in(whole, first.xyz + at);
        if (*own != 0) continue;
        const int3 place = start.xyz + (int3)(along(at, axes.x), along(at, axes.y), along(at, axes.z));
        const int2 moved = (2 * place.z * shift + (shift < 0 ? (int2)(-depth) : (int2)depth)) / (2 * depth);
        const float before = signed_distance(maps, shape, 0, place.xy - moved, spacing);
        const float after = signed_distance(maps, shape, 1, place.xy - moved + shift, spacing);
        if (before * (depth - place.z) < -after * place.z) *own = label;
    }
}
