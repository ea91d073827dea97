// The Laplace equation by finite volumes, on the FINE grid of voxels or on a coarser one. A coarse cell joins 2 x 2 x 2
// finer ones, and their conductances add up. Nothing flows across the ends of rows, so arrays are read as one long row.

typedef VECTOR(float) Lanes;
#if LANES == 16
typedef float8 HalfLanes;
#else
typedef float2 HalfLanes;
#endif

#define VECTORS_PER_ITEM 4
#define PARTIALS_PER_SUM 64
#define DAMPING 0.86f
// A correction that is constant within each coarse cell falls short by nearly half.
#define OVERCORRECTION 1.7f

// A voxel's links have a bit for each neighbour that conducts, in the order -x, +x, -y, +y, -z, +z, and these two.
#define AT_INLET 64
#define AT_OUTLET 128

#if FINE
#define COUPLINGS global const uchar *restrict couplings, float4 conductances
#else
#define COUPLINGS global const float* restrict couplings, float4 conductances
#endif
#define AT(array, i) (*(global Lanes*)(array + (i)))

INLINE long slice_of(Shape shape) {
    return (long)shape.pitch * shape.y;
}

INLINE long stride_of(Shape shape, int axis) {
    return axis == 0 ? 1 : axis == 1 ? shape.pitch : slice_of(shape);
}

INLINE long items_of(Shape shape) {
    return (slice_of(shape) * shape.z / LANES + VECTORS_PER_ITEM - 1) / VECTORS_PER_ITEM;
}

// The offsets of an item's vectors. On a GPU, neighbouring items take neighbouring vectors.
#define FOR_EACH_OFFSET(i, item, shape)                                                       \
    for (long n = 0, i = slice_of(shape) + item * (GPU_STYLE ? 1 : VECTORS_PER_ITEM) * LANES; \
         n < VECTORS_PER_ITEM && i < slice_of(shape) * (shape.z + 1);                         \
         ++n, i += (GPU_STYLE ? items_of(shape) : 1) * LANES)

// To the six neighbours, and to the inlet and the outlet, where the correction is 0.
typedef struct {
    Lanes to[6], ground;
} Conductances;

INLINE Conductances conductances_at(COUPLINGS, Shape shape, long i) {
    Conductances own;
#if FINE
    const VECTOR(int) links = CONVERT(int)(*(global const VECTOR(uchar)*)(couplings + i));
    const float along[3] = {conductances.x, conductances.y, conductances.z};
    UNROLL for (int n = 0; n < 6; ++n) own.to[n] = (links & 1 << n) != 0 ? (Lanes)along[n / 2] : (Lanes)0;
    // The faces are half a voxel away.
    own.ground = CONVERT(float)((links >> 5 & 2) + (links >> 6 & 2));
#else
    const long array = slice_of(shape) * (shape.z + 2);
    UNROLL for (int axis = 0; axis < 3; ++axis) {
        own.to[2 * axis] = LOAD_UNALIGNED(couplings + axis * array + i - stride_of(shape, axis));
        own.to[2 * axis + 1] = AT(couplings, axis * array + i);
    }
    own.ground = AT(couplings, 3 * array + i);
#endif
    return own;
}

// What a Jacobi step multiplies the residual by.
INLINE Lanes relaxation(Conductances own) {
    const Lanes sum = own.ground + (own.to[0] + own.to[1]) + (own.to[2] + own.to[3]) + (own.to[4] + own.to[5]);
    return sum > 0 ? DAMPING / sum : (Lanes)0;
}

INLINE Lanes outflow(Conductances own, global const float* values, Shape shape, long i) {
    const Lanes here = AT(values, i);
    Lanes flow = own.ground * here;
    UNROLL for (int n = 0; n < 6; ++n) {
        const long other = i + (n % 2 * 2 - 1) * stride_of(shape, n / 2);
        flow += own.to[n] * (here - (n < 2 ? LOAD_UNALIGNED(values + other) : AT(values, other)));
    }
    return flow;
}

INLINE float sum_of_lanes(Lanes lanes) {
#if LANES == 16
    const float8 eight = lanes.lo + lanes.hi;
    const float4 four = eight.lo + eight.hi;
#else
    const float4 four = lanes;
#endif
    return (four.x + four.y) + (four.z + four.w);
}

#if FINE
INLINE VECTOR(int) conducts(global const uchar* flags, Shape shape, uint flag, int3 at) {
    if (at.y < 0 || at.z < 0 || at.y >= shape.y || at.z >= shape.z) return 0;
    global const uchar* row = flags + row_start(shape, at.y, at.z);
    const VECTOR(int) x = at.x + LANE_INDICES;
    uchar held[LANES];
    UNROLL for (int n = 0; n < LANES; ++n) held[n] = row[clamp(at.x + n, 0, shape.x - 1)];
    return ((CONVERT(int)(LOAD_UNALIGNED(held)) & (int)flag) != 0) & (x >= 0) & (x < shape.x);
}

// Also gives the residual and the dissipation of a concentration that rises by 1 with each voxel along the axis.
kernel void link_voxels(Shape shape, global const uchar* flags, Shape flags_shape, uint flag, int axis,
                        global uchar* links, global float* residual, global float* partials) {
    FOR_EACH (item, items_of(shape)) {
        Lanes dissipation = 0;
        FOR_EACH_OFFSET(i, item, shape) {
            const int3 at = locate((i - slice_of(shape)) / LANES, shape.pitch / LANES, shape.y) * (int3)(LANES, 1, 1);
            VECTOR(int) own = 0;
            UNROLL for (int n = 0; n < 6; ++n) own |=
                conducts(flags, flags_shape, flag, at + (int3)(n / 2 == 0, n / 2 == 1, n / 2 == 2) * (n % 2 * 2 - 1)) &
                1 << n;
            const VECTOR(int) index = axis == 0 ? at.x + LANE_INDICES : (VECTOR(int))(axis == 1 ? at.y : at.z);
            const int last = (axis == 0 ? flags_shape.x : axis == 1 ? flags_shape.y : flags_shape.z) - 1;
            own |= ((index == 0) & AT_INLET) | ((index == last) & AT_OUTLET);
            own &= conducts(flags, flags_shape, flag, at);
            *(global VECTOR(uchar)*)(links + i) = CONVERT(uchar)(own);
            const Lanes before = CONVERT(float)((own >> 2 * axis | own >> 6) & 1);
            const Lanes after = CONVERT(float)((own >> (2 * axis + 1) | own >> 7) & 1);
            AT(residual, i) = after - before;
            dissipation += 0.5f * (after + before);
        }
        partials[item] = sum_of_lanes(dissipation);
    }
}

kernel void turn_direction(Shape shape, global const float* solution, float kept, global float* direction) {
    FOR_EACH (item, items_of(shape)) {
        FOR_EACH_OFFSET(i, item, shape) AT(direction, i) = AT(solution, i) + kept * AT(direction, i);
    }
}

kernel void apply_operator(Shape shape, COUPLINGS, global const float* restrict direction, global float* restrict flows,
                           global float* restrict partials) {
    FOR_EACH (item, items_of(shape)) {
        Lanes product = 0;
        FOR_EACH_OFFSET(i, item, shape) {
            const Lanes flow = outflow(conductances_at(couplings, conductances, shape, i), direction, shape, i);
            AT(flows, i) = flow;
            product += flow * AT(direction, i);
        }
        partials[item] = sum_of_lanes(product);
    }
}

kernel void add_partials(global const float* partials, long count, global float* sums) {
    FOR_EACH (i, (count + PARTIALS_PER_SUM - 1) / PARTIALS_PER_SUM) {
        float sum = 0;
        for (long n = i * PARTIALS_PER_SUM; n < min((i + 1) * PARTIALS_PER_SUM, count); ++n) sum += partials[n];
        sums[i] = sum;
    }
}
#endif

kernel void first_guess(Shape shape, COUPLINGS, global const float* restrict flows, float step,
                        global float* restrict residual, global float* restrict guess) {
    FOR_EACH (item, items_of(shape)) {
        FOR_EACH_OFFSET(i, item, shape) {
            if (FINE) AT(residual, i) -= step * AT(flows, i);
            AT(guess, i) = AT(residual, i) * relaxation(conductances_at(couplings, conductances, shape, i));
        }
    }
}

// On the fine grid it also sums the products of the residual and the solution.
kernel void smooth(Shape shape, COUPLINGS, global const float* restrict residual, global const float* restrict guess,
                   global float* restrict solution, global float* restrict partials) {
    FOR_EACH (item, items_of(shape)) {
        Lanes product = 0;
        FOR_EACH_OFFSET(i, item, shape) {
            const Conductances own = conductances_at(couplings, conductances, shape, i);
            const Lanes factor = relaxation(own);
            const Lanes better = AT(guess, i) + factor * (AT(residual, i) - outflow(own, guess, shape, i));
            AT(solution, i) = factor > 0 ? better : (Lanes)0;
            product += AT(residual, i) * AT(solution, i);
        }
        if (FINE) partials[item] = sum_of_lanes(product);
    }
}

// `cell` is the offset of half a vector on the coarse grid, and `corner` that of the first of its four finer vectors.
#define FOR_EACH_CELL(cell, corner, shape, coarse)                                           \
    FOR_EACH (item, slice_of(shape) * shape.z / LANES / 4)                                   \
        for (int3 at = locate(item, shape.pitch / LANES, shape.y / 2); at.x >= 0; at.x = -1) \
            for (long cell = row_start(coarse, at.y, at.z + 1) + at.x * LANES / 2,           \
                      corner = row_start(shape, 2 * at.y, 2 * at.z + 1) + at.x * LANES;      \
                 cell >= 0; cell = -1)
#define ROW_OF_CELL(corner, row, shape) (corner + row % 2 * shape.pitch + row / 2 * slice_of(shape))
#define HALF_AT(array, cell) (*(global HalfLanes*)(array + (cell)))

kernel void coarsen(Shape shape, COUPLINGS, Shape coarse, global float* restrict coarse_couplings) {
    FOR_EACH_CELL(cell, corner, shape, coarse) {
        HalfLanes sums[4];
        UNROLL for (int n = 0; n < 4; ++n) sums[n] = 0;
        UNROLL for (int row = 0; row < 4; ++row) {
            const Conductances own = conductances_at(couplings, conductances, shape, ROW_OF_CELL(corner, row, shape));
            sums[0] += own.to[1].odd;
            if (row % 2 == 1) sums[1] += own.to[3].even + own.to[3].odd;
            if (row / 2 == 1) sums[2] += own.to[5].even + own.to[5].odd;
            sums[3] += own.ground.even + own.ground.odd;
        }
        UNROLL for (int n = 0; n < 4; ++n) HALF_AT(coarse_couplings, n * slice_of(coarse) * (coarse.z + 2) + cell) =
            sums[n];
    }
}

kernel void restrict_residual(Shape shape, COUPLINGS, global const float* restrict residual,
                              global const float* restrict guess, Shape coarse,
                              global float* restrict coarse_residual) {
    FOR_EACH_CELL(cell, corner, shape, coarse) {
        Lanes sum = 0;
        UNROLL for (int row = 0; row < 4; ++row) {
            const long i = ROW_OF_CELL(corner, row, shape);
            sum += AT(residual, i) - outflow(conductances_at(couplings, conductances, shape, i), guess, shape, i);
        }
        HALF_AT(coarse_residual, cell) = sum.even + sum.odd;
    }
}

kernel void add_correction(Shape shape, Shape coarse, global const float* restrict corrections,
                           global float* restrict guess) {
    FOR_EACH_CELL(cell, corner, shape, coarse) {
        const HalfLanes own = OVERCORRECTION * HALF_AT(corrections, cell);
#if LANES == 16
        const Lanes doubled = own.s0011223344556677;
#else
        const Lanes doubled = own.s0011;
#endif
        UNROLL for (int row = 0; row < 4; ++row) AT(guess, ROW_OF_CELL(corner, row, shape)) += doubled;
    }
}
