// Local thickness. Each voxel is the centre of a ball whose radius is its distance. Most such balls lie within a larger
// one nearby, and are dropped. The rest are sorted into bands of radii, four to an octave, and within a band into cubic
// cells. A tile of voxels then goes through the bands from the largest down, until no smaller ball can raise any of
// them. Lengths are in units of the smallest spacing, except for the radii that are stored.

#define BAND_SHIFT 21
// From this radius on, balls are compared with farther ones too.
#define LARGE_RADIUS 24

typedef struct {
    float4 scale;  // of the indices, and in w of the radii
    int first_band, bands, is_cubic, unused;
} Metric;

typedef struct {
    int first_cell, across, down, shift;
} Band;

typedef struct {
    uint place;  // x, and then five bits each for y and z within the cell
    float radius;
} Ball;

// The least squared radius with which a ball at the squared distance `away` holds all voxels of this one. On a cubic
// grid all these are whole numbers, which allows for much less than the sum of radius and distance. On other grids
// hardly any large ball would be dropped, so those get about the same allowance, though it is not exact there.
#define DEFINE_NEEDED(name, type)                                                                              \
    INLINE type name(type square, float away, Metric metric) {                                                 \
        if (metric.is_cubic) return square + (away - 0.5f) + 2 * floor(sqrt((square - 1) * away) * 1.000001f); \
        const type sum = square + away + 2 * sqrt(square * away);                                              \
        return square < LARGE_RADIUS * LARGE_RADIUS ? sum * 0.999999f : sum - sqrt(away);                      \
    }
DEFINE_NEEDED(needed_by_lanes, float16)
DEFINE_NEEDED(needed_by_one, float)

INLINE float squared_length(int3 way, Metric metric) {
    const float3 own = convert_float3(way) * metric.scale.xyz;
    return own.x * own.x + own.y * own.y + own.z * own.z;
}

INLINE float square_at(global const uint* distances, Shape shape, int3 at, Metric metric) {
    if (at.x < 0 || at.y < 0 || at.z < 0 || at.x >= shape.x || at.y >= shape.y || at.z >= shape.z) return 0;
    const float radius = as_float(distances[row_start(shape, at.y, at.z) + at.x]) * metric.scale.w;
    return metric.is_cubic ? rint(radius * radius) : radius * radius;
}

// The 26 neighbours miss the direction in which a large ball grows, so this follows the gradient farther.
INLINE bool lies_in_farther_ball(global const uint* distances, Shape shape, int3 at, Metric metric) {
    const float square = square_at(distances, shape, at, metric);
    if (square < LARGE_RADIUS * LARGE_RADIUS) return false;
    float slopes[3];
    UNROLL for (int axis = 0; axis < 3; ++axis) {
        const int3 way = (int3)(axis == 0, axis == 1, axis == 2);
        const float after = square_at(distances, shape, at + way, metric);
        const float before = square_at(distances, shape, at - way, metric);
        slopes[axis] = after > 0 && before > 0 ? (after - before) / squared_length(way, metric) : 0;
    }
    const float steepest = fmax(fmax(fabs(slopes[0]), fabs(slopes[1])), fmax(fabs(slopes[2]), 1.0f));
    for (int length = 2; length <= 12; ++length) {
        const int3 way = convert_int3(rint((float3)(slopes[0], slopes[1], slopes[2]) * (length / steepest)));
        const float other = square_at(distances, shape, at + way, metric);
        if (other <= square) return false;
        if (other >= needed_by_one(square, squared_length(way, metric), metric)) return true;
    }
    return false;
}

// `ends` has a 0 and then a number for each cell. The first launch counts the balls there, and the second `stores`
// them, which moves each number from the start of its cell to the end.
kernel void list_balls(global const uint* distances, Shape shape, Metric metric, global const Band* bands,
                       global uint* ends, int stores, global Ball* balls) {
    FOR_EACH_VECTOR (place, shape) {
        const uint16 own = labels_at(distances, shape, place);
        int16 is_maximal = (own != 0) & (own < as_uint(INFINITY));
        if (!any_lane(is_maximal)) continue;
        const float16 radius = as_float16(own) * metric.scale.w;
        const float16 square = metric.is_cubic ? (radius * radius + 0x1p23f) - 0x1p23f : radius * radius;
        float16 needed[8];
        UNROLL for (int n = 1; n < 8; ++n) needed[n] =
            needed_by_lanes(square, squared_length((int3)(n & 1, n >> 1 & 1, n >> 2), metric), metric);
        UNROLL for (int line = 0; line < 9; ++line) {
            uint16 shifted[3];
            labels_around(distances, shape, place, line % 3 - 1, line / 3 - 1, shifted);
            UNROLL for (int n = 0; n < 3; ++n) {
                const int kind = (n != 1) + 2 * (line % 3 != 1) + 4 * (line / 3 != 1);
                const float16 other = as_float16(shifted[n]) * metric.scale.w;
                if (kind != 0) is_maximal &= other * other < needed[kind];
            }
        }
        for (uint left = bits_of(is_maximal); left != 0; left &= left - 1) {
            const int3 at = place + (int3)(lowest_bit(left), 0, 0);
            if (lies_in_farther_ball(distances, shape, at, metric)) continue;
            const uint bits = lane_of(own, lowest_bit(left));
            const Band band = bands[max((int)(bits >> BAND_SHIFT) - metric.first_band, 0)];
            const int3 cell = at >> band.shift;
            const uint index =
                atomic_inc(ends + 1 + band.first_cell + (cell.z * band.down + cell.y) * band.across + cell.x);
            const int3 within = at - (cell << band.shift);
            if (stores) balls[index] = (Ball){at.x << 10 | within.y << 5 | within.z, as_float(bits)};
        }
    }
}

#if GPU_STYLE
#define WIDTH 4
#define SIDE 2
#define COLUMNS (float4)(0, 1, 2, 3)
#else
#define WIDTH 16
#define SIDE 4
#define COLUMNS convert_float16(SIXTEEN_INDICES)
#endif
typedef JOIN(float, WIDTH) Row;

// Radii are never negative or NaN, so they can be compared as integers.
#define AS_INTEGERS JOIN(as_int, WIDTH)
#define AS_ROW JOIN(as_float, WIDTH)

INLINE int least_lane(JOIN(int, WIDTH) lanes) {
#if GPU_STYLE
    const int4 four = lanes;
#else
    const int8 eight = min(lanes.lo, lanes.hi);
    const int4 four = min(eight.lo, eight.hi);
#endif
    return min(min(four.x, four.y), min(four.z, four.w));
}

typedef struct {
    // The largest radius so far; infinite where there is no phase.
    Row best[SIDE * SIDE];
    int3 corner;
    // The box of the voxels that the present band can raise, and the least radius among them.
    int3 low, high;
    float least;
} Tile;

INLINE bool find_open_voxels(Tile* tile, float radius) {
    JOIN(int, WIDTH) least = INT_MAX;
    int2 low = SIDE;
    int2 high = -1;
    UNROLL for (int row = 0; row < SIDE * SIDE; ++row) {
        least = min(least, AS_INTEGERS(tile->best[row]));
        if (as_float(least_lane(AS_INTEGERS(tile->best[row]))) >= radius) continue;
        low = min(low, (int2)(row % SIDE, row / SIDE));
        high = max(high, (int2)(row % SIDE, row / SIDE));
    }
    const JOIN(int, WIDTH) columns = JOIN(convert_int, WIDTH)(COLUMNS);
    const JOIN(int, WIDTH) none = WIDTH;
    tile->low = tile->corner + (int3)(least_lane(AS_ROW(least) < radius ? columns : none), low);
    tile->high = tile->corner + (int3)(-least_lane(AS_ROW(least) < radius ? -columns : none), high);
    tile->least = as_float(least_lane(least));
    return high.x >= 0;
}

// A voxel at exactly the radius is outside, however the two are rounded.
INLINE float squared_limit(float radius, Metric metric) {
    return radius * metric.scale.w * radius * metric.scale.w * 0.999998f;
}

INLINE void paint_ball(Tile* tile, int3 centre, float radius, float limit, Metric metric) {
    const float3 from = convert_float3(tile->corner - centre);
    const Row along = (from.x + COLUMNS) * metric.scale.x;
    const Row squares = along * along;
    JOIN(int, WIDTH) least = INT_MAX;
    UNROLL for (int row = 0; row < SIDE * SIDE; ++row) {
        const float y = (from.y + row % SIDE) * metric.scale.y;
        const float z = (from.z + row / SIDE) * metric.scale.z;
        const JOIN(int, WIDTH) held = (squares < (limit - z * z) - y * y) & as_int(radius);
        tile->best[row] = AS_ROW(max(AS_INTEGERS(tile->best[row]), held));
        least = min(least, AS_INTEGERS(tile->best[row]));
    }
    tile->least = as_float(least_lane(least));
}

INLINE float gap_between(int low, int high, int other_low, int other_high, float scale) {
    return max(max(low - other_high, other_low - high), 0) * scale;
}

// The balls of a row of cells are consecutive, so it takes each row's stretch within reach at once.
INLINE void paint_band(Tile* tile, Band band, float radius, Shape shape, Metric metric,
                       global const uint* restrict ends, global const Ball* restrict balls) {
    const float reach = radius * metric.scale.w;
    const int3 halo = convert_int3(reach / metric.scale.xyz) + 1;
    const int3 first = max(tile->low - halo, (int3)0) >> band.shift;
    const int3 last = min(tile->high + halo, (int3)(shape.x, shape.y, shape.z) - 1) >> band.shift;
    const int side = 1 << band.shift;
    for (int z = first.z; z <= last.z; ++z) {
        const float dz = gap_between(tile->low.z, tile->high.z, z * side, z * side + side - 1, metric.scale.z);
        for (int y = first.y; y <= last.y; ++y) {
            const float dy = gap_between(tile->low.y, tile->high.y, y * side, y * side + side - 1, metric.scale.y);
            const float rest = reach * reach - dz * dz - dy * dy;
            if (rest <= 0) continue;
            const int chord = (int)(sqrt(rest) / metric.scale.x) + 1;
            global const uint* row = ends + band.first_cell + (z * band.down + y) * band.across;
            const uint end = row[min((tile->high.x + chord) >> band.shift, last.x) + 1];
            for (uint i = row[max(tile->low.x - chord, 0) >> band.shift]; i < end; ++i) {
                const Ball ball = balls[i];
                const int3 centre =
                    (int3)(ball.place >> 10, y * side + (ball.place >> 5 & 31), z * side + (ball.place & 31));
                const int3 gap = max(max(tile->low - centre, centre - tile->high), (int3)0);
                const float limit = squared_limit(ball.radius, metric);
                if ((ball.radius > tile->least) & (squared_length(gap, metric) < limit))
                    paint_ball(tile, centre, ball.radius, limit, metric);
            }
        }
    }
}

// It paints the `slices` of the distances, which may lie beyond them, into those of the output from `first_output` on.
kernel void paint_balls(global const float* restrict distances, Shape shape, int2 slices, int has_own, Metric metric,
                        global const Band* restrict bands, global const uint* restrict ends,
                        global const Ball* restrict balls, global float* restrict output, int first_output) {
    Tile tile;
    tile.corner =
        locate(get_global_id(0), shape.pitch / WIDTH, (shape.y + SIDE - 1) / SIDE) * (int3)(WIDTH, SIDE, SIDE) +
        (int3)(0, 0, slices.x);
    if (tile.corner.z >= slices.y) return;
    UNROLL for (int row = 0; row < SIDE * SIDE; ++row) {
        const int3 at = tile.corner + (int3)(0, row % SIDE, row / SIDE);
        Row own = 0;
        if (at.y < shape.y && at.z < slices.y)
            own = has_own ? *(global const Row*)(distances + row_start(shape, at.y, at.z) + at.x) : (Row)FLT_MIN;
        tile.best[row] = (own > 0) & (at.x + COLUMNS < shape.x) ? fmin(own, (Row)FLT_MAX) : (Row)INFINITY;
    }
    for (int band = metric.bands - 1; band >= 0; --band) {
        const float radius = as_float((metric.first_band + band + 1) << BAND_SHIFT);
        if (!find_open_voxels(&tile, radius)) break;
        paint_band(&tile, bands[band], radius, shape, metric, ends, balls);
    }
    UNROLL for (int row = 0; row < SIDE * SIDE; ++row) {
        const int3 at = tile.corner + (int3)(0, row % SIDE, row / SIDE);
        if (at.y >= shape.y || at.z >= slices.y) continue;
        *(global Row*)(output + row_start(shape, at.y, at.z - slices.x + first_output) + at.x) =
            tile.best[row] < INFINITY ? 2 * tile.best[row] : (Row)0;
    }
}

kernel void keep_thicker(global const float16* thickness, global const float16* other, long vectors,
                         global float16* kept) {
    FOR_EACH (i, vectors) {
        kept[i] = (thickness[i] > 0) & (other[i] > thickness[i]) ? other[i] : thickness[i];
    }
}
