// Takes the voxels beyond a `SampleBound` out of the sample, as a mask does whose edge is a border.

typedef struct {
    // To the indices of the bound's box, counted from its centre.
    Mapping to_centred;
    float half_size[3];
} Bound;

// The border begins `rim` voxels within the box.
kernel void mark_beyond(global uchar* flags, Shape shape, long voxels, int first_x, int first_y, int first_z,
                        Bound bound, int is_cylinder, float rim) {
    const float3 half_size = (float3)(bound.half_size[0], bound.half_size[1], bound.half_size[2]);
    const Mapping* map = &bound.to_centred;
    FOR_EACH (i, voxels) {
        const int3 at = locate(i, shape.pitch, shape.y) + (int3)(first_x, first_y, first_z);
        const float3 centred = fabs((float3)(mapped(map, 0, at.x, at.y, at.z), mapped(map, 1, at.x, at.y, at.z),
                                             mapped(map, 2, at.x, at.y, at.z)));
        const float3 past = centred - half_size;
        const float beyond = max(past.x, max(past.y, past.z));
        const float2 share = centred.xy / half_size.xy;
        // The round edge itself lies within, whichever way it is rounded.
        const bool is_outside = beyond > 0 || (is_cylinder && dot(share, share) > 1 + 4 * FLT_EPSILON);
        flags[i] &= ~(is_outside ? NOT_MASKED | WITHIN_BORDER : beyond > -rim ? WITHIN_BORDER : 0);
    }
}
