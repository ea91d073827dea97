// The confusion matrix of two label volumes. Keys are the labels plus one, and the background of both is left out.
kernel void count_pairs(global const INPUT* first, global const OTHER* second, Shape shape, global uint* words,
                        uint mask) {
    const PairTable table = {words, mask};
    FOR_EACH_VOXEL (at, shape) {
        const long i = offset_in(shape, at);
        const INPUT a = first[i];
        const OTHER b = second[i];
        // The first voxel of each run counts all of it.
        if ((a == 0 && b == 0) || (at.x > 0 && first[i - 1] == a && second[i - 1] == b)) continue;
        int length = 1;
        while (at.x + length < shape.x && first[i + length] == a && second[i + length] == b) ++length;
        atomic_add(claim(table, (uint)a + 1, (uint)b + 1), length);
    }
}

// Lists the voxels that share a face with another label or with the border, as far as there is room, and counts all.
// `size` is that of the whole volume.
kernel void list_surfaces(global const INPUT* labels, Shape shape, int2 owned, int first_slice, int4 size,
                          global uint* count, uint room, global int4* found) {
    FOR_EACH_SET_VOXEL (at, shape, labels + offset_in(shape, at)) {
        global const INPUT* own = labels + offset_in(shape, at);
        const INPUT label = *own;
        if (label == 0 || at.z < owned.x || at.z >= owned.y) continue;
        const int3 place = at + (int3)(0, 0, first_slice);
        bool is_surface = false;
        UNROLL for (int axis = 0; axis < 3; ++axis) {
            const long step = offset_in(shape, (int3)(axis == 0, axis == 1, axis == 2));
            const int last = along(size.xyz, axis) - 1;
            is_surface |= last > 0 && (along(place, axis) == 0 || along(place, axis) == last || own[-step] != label ||
                                       own[step] != label);
        }
        if (!is_surface) continue;
        const uint slot = atomic_inc(count);
        if (slot < room) found[slot] = (int4)(place, (int)label);
    }
}
