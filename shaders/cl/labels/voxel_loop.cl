// For kernels that visit single voxels of a box, which may begin anywhere in a volume. An item is STRETCH voxels of a
// row. `VoxelLoop` starts them.
#define FOR_EACH_VOXEL(at, shape) FOR_EACH_VOXEL_UNLESS(at, shape, false)

// The same, but it may pass over voxels at which `values` is 0. That is an address, in terms of `at`.
#define FOR_EACH_SET_VOXEL(at, shape, values) \
    FOR_EACH_VOXEL_UNLESS(                    \
        at, shape,                            \
        STRETCH == 16 && at.x + 16 <= shape.x && are_zero((global const uchar*)(values), sizeof(*(values))))

#define FOR_EACH_VOXEL_UNLESS(at, shape, skips_stretch)                                                  \
    FOR_EACH (item, (long)((shape.x + STRETCH - 1) / STRETCH) * shape.y * shape.z)                       \
        for (int3 at = locate(item, (shape.x + STRETCH - 1) / STRETCH, shape.y) * (int3)(STRETCH, 1, 1), \
                  stop = (skips_stretch) ? at : min(at + STRETCH, (int3)shape.x);                        \
             at.x < stop.x; ++at.x)

INLINE bool are_zero(global const uchar* bytes, int vectors) {
    ulong2 set = 0;
    for (int i = 0; i < vectors; ++i) set |= as_ulong2(vload16(i, bytes));
    return (set.x | set.y) == 0;
}

INLINE long offset_in(Shape shape, int3 at) {
    return row_start(shape, at.y, at.z) + at.x;
}

INLINE int along(int3 vector, int axis) {
    return axis == 0 ? vector.x : axis == 1 ? vector.y : vector.z;
}

// The position of a label in a rising list, or -1.
INLINE int place_in_list(global const uint* labels, int count, uint label) {
    int low = 0;
    for (int high = count; low < high;) {
        const int middle = (low + high) / 2;
        if (labels[middle] < label) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < count && labels[low] == label ? low : -1;
}

// A `LabelSet` is the length of its list, whether it is the complement of that, and the list. It never holds 0.
INLINE bool is_member(global const uint* set, uint label) {
    return label != 0 && (place_in_list(set + 2, set[0], label) >= 0) != (set[1] != 0);
}
