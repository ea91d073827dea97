// Marks the voxels that lie outside a `FieldOfView`, or within `rim` of its edge, as padding.

// `rows` has the first and the last pixel of each row of each hull, and `hull_of` the hull of each slice.
INLINE bool is_scanned(int3 at, int4 size, global const int* hull_of, global const int2* rows) {
    at = clamp(at, (int3)0, size.xyz - 1);
    const int2 row = rows[(long)hull_of[at.z] * size.y + at.y];
    return at.x >= row.x && at.x <= row.y;
}

kernel void mark_padding(global uchar* flags, Shape shape, long voxels, int4 first, Mapping to_scan, int4 size,
                         global const int* hull_of, global const int2* rows, int4 rim) {
    // A box lies within a convex shape if its corners do.
    const int corners = rim.x + rim.y + rim.z > 0 ? 8 : 1;
    FOR_EACH (i, voxels) {
        const float3 place = mapped_point(&to_scan, locate(i, shape.pitch, shape.y) + first.xyz);
        // Halfway between two voxels, the nearest is the higher one.
        const int3 nearest = convert_int3(clamp(place + 0.501f, (float3)0, convert_float3(size.xyz - 1)));
        bool is_within = true;
        for (int corner = 0; corner < corners; ++corner) {
            const int3 side = (int3)(corner & 1, corner >> 1 & 1, corner >> 2) * 2 - 1;
            is_within &= is_scanned(nearest + side * rim.xyz, size, hull_of, rows);
        }
        if (!is_within) flags[i] &= ~NOT_PADDING;
    }
}
