// Both grids have the same centre. Positions are computed in integers, so they are exact at any size.

typedef struct {
    int below, above;
    float share;
} Between;

// A new voxel is numerator / denominator old ones long.
typedef struct {
    long from, to, numerator, denominator;
} Axis;

typedef struct {
    Axis x, y, z;
} Axes;

INLINE Between between(int index, Axis axis) {
    // The centre of a new voxel is measured from the grid's start, in units of 1 / (2 * denominator) old voxels.
    const long whole = 2 * axis.denominator;
    const long position = (2L * index + 1 - axis.to) * axis.numerator + axis.from * axis.denominator;
    if (!IS_LINEAR) return (Between){clamp(position / whole, 0L, axis.from - 1), 0, 0};
    const long from_first = clamp(position - axis.denominator, 0L, whole * (axis.from - 1));
    const int below = from_first / whole;
    const float share = (float)(from_first - whole * below) / (float)whole;
    return (Between){below, share > 0 ? below + 1 : below, share};
}

// A neighbour with zero weight must not propagate its NaN or infinity.
INLINE float blend(float a, float b, float share) {
    return a == b || share == 0 ? a : fma(1 - share, a, share * b);
}

INLINE float along_row(global const INPUT* input, Shape shape, Between x, int y, int z) {
    global const INPUT* row = input + row_start(shape, y, z);
    return blend(row[x.below], row[x.above], x.share);
}

// `first_slices` holds the first slice of each block in its own grid.
kernel void resample(global const INPUT* input, Shape shape, global VECTOR(OUTPUT)* output, Shape wanted, Axes axes,
                     int2 first_slices, long vectors) {
    FOR_EACH (i, vectors) {
        const int3 place = locate(i, wanted.pitch / LANES, wanted.y);
        const Between y = between(place.y, axes.y);
        Between z = between(first_slices.y + place.z, axes.z);
        z.below -= first_slices.x;
        z.above -= first_slices.x;
#if IS_LINEAR
        float lanes[LANES];
#else
        OUTPUT lanes[LANES];
#endif
        for (int lane = 0; lane < LANES; ++lane) {
            const Between x = between(min(place.x * LANES + lane, wanted.x - 1), axes.x);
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
