// Takes the voxels beyond a `SampleBound` out of the sample, as a mask does whose edge is a border.

// `to_centred` gives the indices of the bound's box, counted from its centre. The border begins `rim` voxels within it.
kernel void mark_beyond(global uchar* flags, Shape shape, long voxels, int4 first, Mapping to_centred, float4 half_size,
                        int is_cylinder, float rim) {
    FOR_EACH (i, voxels) {
        const float3 centred = fabs(mapped_point(&to_centred, locate(i, shape.pitch, shape.y) + first.xyz));
        const float3 past = centred - half_size.xyz;
        const float beyond = max(past.x, max(past.y, past.z));
        const float2 share = centred.xy / half_size.xy;
        // The round edge itself lies within, whichever way it is rounded.
        const bool is_outside = beyond > 0 || (is_cylinder && dot(share, share) > 1 + 4 * FLT_EPSILON);
        flags[i] &= ~(is_outside ? NOT_MASKED | WITHIN_BORDER : beyond > -rim ? WITHIN_BORDER : 0);
    }
}
