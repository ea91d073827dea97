// Clears the flags of the voxels beyond a `SampleBound`.

typedef struct {
    // To the indices of the bound's box, counted from its centre.
    Mapping to_centred;
    float half_size[3];
} Bound;

INLINE float3 centred(const Bound* bound, int3 at) {
    const Mapping* map = &bound->to_centred;
    return (float3)(mapped(map, 0, at.x, at.y, at.z), mapped(map, 1, at.x, at.y, at.z),
                    mapped(map, 2, at.x, at.y, at.z));
}

// What regridding has added is padding. The border begins `rim` voxels before it.
kernel void mark_unscanned(global uchar* flags, Shape shape, long voxels, int first_x, int first_y, int first_z,
                           Bound bound, float rim) {
    const float3 half_size = vload3(0, bound.half_size);
    FOR_EACH (i, voxels) {
        const int3 at = locate(i, shape.pitch, shape.y) + (int3)(first_x, first_y, first_z);
        // Halfway between two voxels, the nearest is the higher one.
        const float3 past = fabs(centred(&bound, at) + 1e-3f) - half_size;
        const float beyond = max(past.x, max(past.y, past.z));
        flags[i] &= ~((beyond > 0 ? NOT_PADDING : 0) | (beyond > -rim ? WITHIN_BORDER : 0));
    }
}

// A label beyond the region was put there after the region was filled, so it stays in the sample.
kernel void mark_beyond_region(global uchar* flags, Shape shape, long voxels, int first_x, int first_y, int first_z,
                               Bound bound, int is_cylinder, global const INPUT* values, int are_labels) {
    const float3 half_size = vload3(0, bound.half_size);
    FOR_EACH (i, voxels) {
        const int3 at = locate(i, shape.pitch, shape.y) + (int3)(first_x, first_y, first_z);
        const float3 share = fabs(centred(&bound, at)) / half_size;
        const float across = is_cylinder ? dot(share.xy, share.xy) : max(share.x, share.y);
        // The edge itself belongs to the region, whichever way it is rounded.
        const bool is_beyond = max(across, share.z) > 1 + 4 * FLT_EPSILON;
        if (is_beyond) flags[i] &= are_labels && values[i] != 0 ? ~WITHIN_BORDER : ~(NOT_MASKED | WITHIN_BORDER);
    }
}
