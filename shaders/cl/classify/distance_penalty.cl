// Lowers each class's scores by its log distance from the strokes, interpolated linearly between the cells' centres.

typedef VECTOR(float) Lanes;

// The cells from `x` on, between four rows.
INLINE Lanes between_rows(global const uchar* cells, long next_y, long next_z, float2 share) {
    Lanes v[4];
    UNROLL for (int n = 0; n < 4; ++n) v[n] = CONVERT(float)(LOAD_UNALIGNED(cells + n % 2 * next_y + n / 2 * next_z));
    const Lanes near = v[0] + share.x * (v[1] - v[0]), far = v[2] + share.x * (v[3] - v[2]);
    return near + share.y * (far - near);
}

// The scores begin at the voxel `origin`. `logarithms` holds `per_class` cells of each class from the slice
// `first_slice` on, and can be read for a vector beyond its end.
kernel void subtract_distances(global const uchar* restrict logarithms, Shape cells, float4 per_voxel, int first_slice,
                               long per_class, float weight, Shape slab, int4 origin, int classes, long vectors,
                               global Lanes* restrict scores) {
    FOR_EACH (i, vectors) {
        const int3 at = origin.xyz + locate(i, slab.pitch / LANES, slab.y) * (int3)(LANES, 1, 1);
        const Lanes x =
            clamp((CONVERT(float)(at.x + LANE_INDICES) + 0.5f) * per_voxel.x - 0.5f, (Lanes)0, (Lanes)(cells.x - 1));
        const float2 yz =
            clamp((convert_float2(at.yz) + 0.5f) * per_voxel.yz - 0.5f, (float2)0, (float2)(cells.y - 1, cells.z - 1));
        const VECTOR(int) left = CONVERT(int)(x);
        const int2 row = convert_int2(yz);
        const long next_y = row.x + 1 < cells.y ? cells.pitch : 0;
        const long next_z = row.y + 1 < cells.z ? (long)cells.pitch * cells.y : 0;
        const VECTOR(uint) lanes = CONVERT(uint)(left - left.s0);
        const float2 share = yz - convert_float2(row);
        global const uchar* own = logarithms + row_start(cells, row.x, row.y - first_slice) + left.s0;
        for (int k = 0; k < classes; ++k, own += per_class) {
            const Lanes before = shuffle(between_rows(own, next_y, next_z, share), lanes);
            const Lanes after = shuffle(between_rows(own + 1, next_y, next_z, share), lanes);
            scores[k * vectors + i] -= weight * (before + (x - CONVERT(float)(left)) * (after - before));
        }
    }
}
