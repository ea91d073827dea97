// Both grids share their outer extent. Positions are worked out in integers, so they are exact at any size.

typedef struct {
    int below, above;
    float share;
} Between;

INLINE Between between(int index, int from, int to) {
    // The centre of a new voxel lies at this many halves of 1 / to old voxels.
    const long position = (2L * index + 1) * from;
    if (!IS_LINEAR) return (Between){position / (2L * to), 0, 0};
    const long from_first = max(position - to, 0L);
    const int below = from_first / (2L * to);
    const float share = (float)(from_first - 2L * to * below) / (2.0f * to);
    return (Between){below, share > 0 ? min(below + 1, from - 1) : below, share};
}

// A neighbour that has no share must not bring in its NaN or infinity.
INLINE float blend(float a, float b, float share) {
    return a == b || share == 0 ? a : (1 - share) * a + share * b;
}

INLINE float along_row(global const INPUT* input, Shape shape, Between x, int y, int z) {
    global const INPUT* row = input + row_start(shape, y, z);
    return blend(row[x.below], row[x.above], x.share);
}

// `along_z` holds the depths of the two whole grids, and then the first slices of the two blocks.
kernel void resample(global const INPUT* input, Shape shape, global VECTOR(OUTPUT)* output, Shape wanted, int4 along_z,
                     long vectors) {
    FOR_EACH (i, vectors) {
        const int3 place = locate(i, wanted.pitch / LANES, wanted.y);
        const Between y = between(place.y, shape.y, wanted.y);
        Between z = between(along_z.w + place.z, along_z.x, along_z.y);
        z.below -= along_z.z;
        z.above -= along_z.z;
#if IS_LINEAR
        float lanes[LANES];
#else
        OUTPUT lanes[LANES];
#endif
        for (int lane = 0; lane < LANES; ++lane) {
            const Between x = between(min(place.x * LANES + lane, wanted.x - 1), shape.x, wanted.x);
#if IS_LINEAR
            const float near = blend(along_row(input, shape, x, y.below, z.below),
                                     along_row(input, shape, x, y.above, z.below), y.share);
            const float far = blend(along_row(input, shape, x, y.below, z.above),
                                    along_row(input, shape, x, y.above, z.above), y.share);
            lanes[lane] = blend(near, far, z.share);
#else
            lanes[lane] = input[row_start(shape, y.below, z.below) + x.below];
#endif
        }
#if IS_LINEAR
        output[i] = round_to_output(LOAD_UNALIGNED(lanes));
#else
        output[i] = LOAD_UNALIGNED(lanes);
#endif
    }
}
