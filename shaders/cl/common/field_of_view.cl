// Marks the voxels that lie outside a `FieldOfView`, or within `rim` of its edge, as padding.

// Whether a rectangle of pixels lies within a hull. That is convex, so the corners tell.
INLINE bool holds(global const int2* rows, int2 low, int2 high) {
    return low.x >= max(rows[low.y].x, rows[high.y].x) && high.x <= min(rows[low.y].y, rows[high.y].y);
}

// `rows` has the first and the last pixel of each row of each hull, and `hull_of` the hull of each slice.
kernel void mark_padding(global uchar* flags, Shape shape, long voxels, int4 first, Mapping to_scan, int4 size,
                         global const int* hull_of, global const int2* rows, int4 rim) {
    FOR_EACH (i, voxels) {
        const float3 place = mapped_point(&to_scan, locate(i, shape.pitch, shape.y) + first.xyz);
        // Halfway between two voxels, the nearest is the higher one.
        const int3 nearest = convert_int3(clamp(place + 0.501f, (float3)0, convert_float3(size.xyz - 1)));
        const int3 low = max(nearest - rim.xyz, 0);
        const int3 high = min(nearest + rim.xyz, size.xyz - 1);
        bool is_within = true;
        for (int hull = hull_of[low.z]; hull <= hull_of[high.z] && is_within; ++hull)
            is_within = holds(rows + (long)hull * size.y, low.xy, high.xy);
        if (!is_within) flags[i] &= ~NOT_PADDING;
    }
}
