// Watershed basins of a distance map, by steepest ascent. Each voxel has a cell, which holds 0 for background, the
// direction of its steepest ascent plus 1, or the number of its basin plus FIRST_BASIN. A direction has two bits for
// each axis, which hold its step plus 1. Distances are never negative, so they can be read and compared as integers.

// Of the 3 x 3 x 3 neighbours, in storage order.
#define DIRECTION(neighbour) ((neighbour) % 3 + (neighbour) / 3 % 3 * 4 + (neighbour) / 9 * 16)
#define ITSELF 13
#define FIRST_STEPS (GPU_STYLE ? 1 : 4)

typedef VECTOR(uint) Lanes;
typedef VECTOR(float) Heights;

// The reciprocal of the distance to each neighbour.
typedef struct {
    float of[27];
} Nearness;

// It may wrap around, as offsets of voxels do.
#define STEP_TOWARDS(direction, shape) \
    (((direction)&3) - 1 + (((direction) >> 2 & 3) - 1 + (((direction) >> 4) - 1) * shape.y) * shape.pitch)

INLINE int3 place_of(long vector, Shape shape) {
    return locate(vector, shape.pitch / LANES, shape.y) * (int3)(LANES, 1, 1);
}

// The words of a row that lies `dy` and `dz` away, shifted by -1, 0 and 1 along x. Outside the volume, they are 0.
INLINE void words_around(global const uint* words, Shape shape, int3 place, int dy, int dz, Lanes shifted[3]) {
    place += (int3)(0, dy, dz);
    shifted[0] = shifted[1] = shifted[2] = 0;
    if ((uint)place.y >= shape.y || (uint)place.z >= shape.z) return;
    global const uint* row = words + row_start(shape, place.y, place.z) + place.x;
    Lanes middle = *(global const Lanes*)row;
    if (place.x + LANES > shape.x) middle &= JOIN(as_uint, LANES)(place.x + LANE_INDICES < shape.x);
    shifted[0] = SHIFT_IN_FIRST(place.x > 0 ? row[-1] : 0u, middle);
    shifted[1] = middle;
    shifted[2] = SHIFT_IN_LAST(middle, place.x + LANES < shape.x ? row[LANES] : 0u);
}

// Without any background, distances are infinite, and must still have a difference.
INLINE Heights finite_heights(Lanes words) {
    return JOIN(as_float, LANES)(min(words, (Lanes)as_uint(FLT_MAX)));
}

// Among equal slopes the first neighbour wins. On a plateau a voxel points only to earlier voxels. The lanes that are
// `in_face` along an axis leave that face only as a last resort.
INLINE Lanes steepest_ways(global const uint* distances, Shape shape, int3 place, Heights own, const Nearness* nearness,
                           bool has_faces, const VECTOR(int) in_face[3]) {
    Heights steepest = -FLT_MIN;
    Lanes ways = DIRECTION(ITSELF) + 1;
    UNROLL for (int line = 0; line < 9; ++line) {
        Lanes shifted[3];
        words_around(distances, shape, place, line % 3 - 1, line / 3 - 1, shifted);
        UNROLL for (int n = 0; n < 3; ++n) {
            const int neighbour = 3 * line + n;
            if (neighbour == ITSELF) {
                steepest = steepest < 0 ? (Heights)0 : steepest;
                continue;
            }
            Heights slope = (finite_heights(shifted[n]) - own) * nearness->of[neighbour];
            const VECTOR(int) leaves =
                (in_face[0] & -(n != 1)) | (in_face[1] & -(line % 3 != 1)) | (in_face[2] & -(line / 3 != 1));
            if (has_faces) slope = leaves ? slope * 0x1p-16f : slope;
            ways = slope > steepest ? (Lanes)(DIRECTION(neighbour) + 1) : ways;
            steepest = slope > steepest ? slope : steepest;
        }
    }
    return ways;
}

// Outside the `owned` slices, no voxel ascends. Voxels up to the height `rim` stay in a face of the `whole` grid while
// that rises. A seam at the border then goes to a particle that reaches the border anyway, and not to an inner one.
kernel void ascend(global const uint* restrict distances, Shape shape, long vectors, int2 owned, Nearness nearness,
                   float rim, int2 whole, global uint* restrict cells, global uint* basins) {
    FOR_EACH (i, vectors) {
        const int3 place = place_of(i, shape);
        const VECTOR(int) x = place.x + LANE_INDICES;
        const Heights own = x < shape.x ? finite_heights(((global const Lanes*)distances)[i]) : (Heights)0;
        Lanes ways = DIRECTION(ITSELF) + 1;
        if (any_lane(own > 0) && place.z >= owned.x && place.z < owned.y) {
            const VECTOR(int) is_low = (own > 0) & (own <= rim);
            const VECTOR(int) in_face[3] = {is_low & ((x == 0) | (x == shape.x - 1)),
                                            is_low & -(place.y == 0 || place.y == shape.y - 1),
                                            is_low & -(place.z == whole.x || place.z == whole.y - 1)};
            ways = any_lane(in_face[0] | in_face[1] | in_face[2])
                       ? steepest_ways(distances, shape, place, own, &nearness, true, in_face)
                       : steepest_ways(distances, shape, place, own, &nearness, false, in_face);
        }
        ways = own > 0 ? ways : (Lanes)0;
        ((global Lanes*)cells)[i] = ways;
        if (!any_lane(ways == DIRECTION(ITSELF) + 1)) continue;
        for (long at = i * LANES; at < (i + 1) * LANES; ++at) {
            if (cells[at] == DIRECTION(ITSELF) + 1) cells[at] = FIRST_BASIN + atomic_inc(basins);
        }
    }
}

// Notes the height and the place of each peak. It runs before `climb` has filled other cells with their basins.
kernel void note_peaks(global const uint* distances, long vectors, global const uint* cells, global Basin* basins) {
    FOR_EACH (i, vectors) {
        if (!any_lane(((global const Lanes*)cells)[i] >= FIRST_BASIN)) continue;
        for (uint at = i * LANES; at < (i + 1) * LANES; ++at) {
            if (cells[at] >= FIRST_BASIN) basins[cells[at] - FIRST_BASIN] = (Basin){distances[at], at, at};
        }
    }
}

// A path ends at the first cell that already holds a basin, whichever work-item wrote it. A CPU takes the voxels in
// turn, so a path that leads ahead finds none filled. It therefore also fills the cells of its first steps, which it
// takes without a branch.
kernel void climb(Shape shape, long voxels, global uint* cells) {
#if GPU_STYLE
#define STEP_FROM(cell) STEP_TOWARDS(cell - 1, shape)
#else
    uint steps[FIRST_BASIN + 1] = {0};
    for (uint cell = 1; cell < FIRST_BASIN; ++cell) steps[cell] = STEP_TOWARDS(cell - 1, shape);
#define STEP_FROM(cell) steps[min(cell, (uint)FIRST_BASIN)]
#endif
    FOR_EACH (i, voxels) {
        uint cell = peek(cells + i);
        if (cell == 0 || cell >= FIRST_BASIN) continue;
        uint at = i;
        uint passed[FIRST_STEPS];
        UNROLL for (int n = 0; n < FIRST_STEPS; ++n) {
            passed[n] = at;
            at += STEP_FROM(cell);
            cell = peek(cells + at);
        }
        for (; cell < FIRST_BASIN; cell = peek(cells + at)) at += STEP_FROM(cell);
        UNROLL for (int n = 0; n < FIRST_STEPS; ++n) poke(cells + passed[n], cell);
    }
}

// The highest pass so far between the cells `a` and `b`; none if `a` is 0.
typedef struct {
    uint a, b, height;
} Saddle;

INLINE Saddle saddle_of(uint cell, uint other_cell, uint height, uint other_height) {
    return (Saddle){min(cell, other_cell), max(cell, other_cell), min(height, other_height)};
}

INLINE uint lanes_set(VECTOR(int) truths) {
#if LANES == 16
    return bits_of(truths);
#else
    return bits_of((int16)(truths, (int4)0, (int8)0));
#endif
}

INLINE void store_saddle(Saddle saddle, float depth, global const Basin* basins, PairTable table) {
    if (saddle.a == 0) return;
    const uint peak = min(basins[saddle.a - FIRST_BASIN].height, basins[saddle.b - FIRST_BASIN].height);
    if (!is_shallow(peak, saddle.height, depth)) return;
    global uint* highest = claim(table, saddle.a, saddle.b);
    if (peek(highest) < saddle.height) atomic_max(highest, saddle.height);
}

INLINE void add_saddle(Saddle* latest, Saddle next, float depth, global const Basin* basins, PairTable table) {
    if (next.a == latest->a && next.b == latest->b) {
        latest->height = max(latest->height, next.height);
        return;
    }
    store_saddle(*latest, depth, basins, table);
    *latest = next;
}

// Finds the first voxel of each basin, and the saddles between basins that are high enough to matter.
kernel void find_saddles(global const uint* restrict distances, global const uint* restrict cells, Shape shape,
                         long vectors, float depth, global Basin* basins, global uint* words, uint mask) {
    const PairTable table = {words, mask};
    FOR_EACH (i, vectors) {
        const int3 place = place_of(i, shape);
        const Lanes own = place.x + LANE_INDICES < shape.x ? ((global const Lanes*)cells)[i] : (Lanes)0;
        if (!any_lane(own != 0)) continue;
        // Among its earlier neighbours, a voxel seldom meets more than one other basin, its partner. It has a bit for
        // the direction of each neighbour in yet another.
        Lanes partners = 0, highest = 0, others = 0;
        VECTOR(int) may_be_first = own != 0;
        UNROLL for (int line = 0; line < 5; ++line) {
            Lanes shifted[3], heights[3];
            words_around(cells, shape, place, line % 3 - 1, line / 3 - 1, shifted);
            words_around(distances, shape, place, line % 3 - 1, line / 3 - 1, heights);
            UNROLL for (int n = 0; n < 3; ++n) {
                if (3 * line + n >= ITSELF) break;
                may_be_first &= shifted[n] != own;
                const VECTOR(int) meets = (shifted[n] != own) & (shifted[n] != 0);
                partners = meets & (partners == 0) ? shifted[n] : partners;
                highest = meets & (shifted[n] == partners) ? max(highest, heights[n]) : highest;
                others = meets & (shifted[n] != partners) ? others | 2u << DIRECTION(3 * line + n) : others;
            }
        }
        const VECTOR(int) is_due = may_be_first | ((own != 0) & (partners != 0));
        if (!any_lane(is_due) || has_overflowed(table)) continue;
        uint lanes[4][LANES];
        STORE_UNALIGNED(partners, lanes[0]);
        STORE_UNALIGNED(highest, lanes[1]);
        STORE_UNALIGNED(others, lanes[2]);
        STORE_UNALIGNED(JOIN(as_uint, LANES)(may_be_first), lanes[3]);
        Saddle latest = {0};
        for (uint due = lanes_set(is_due); due != 0; due &= due - 1) {
            const int lane = lowest_bit(due);
            const uint at = i * LANES + lane;
            if (lanes[3][lane] != 0) atomic_min(&basins[cells[at] - FIRST_BASIN].first, at);
            if (lanes[0][lane] == 0) continue;
            add_saddle(&latest, saddle_of(cells[at], lanes[0][lane], distances[at], lanes[1][lane]), depth, basins,
                       table);
            for (uint left = lanes[2][lane]; left != 0; left &= left - 1) {
                const uint beside = at + STEP_TOWARDS(lowest_bit(left) - 1u, shape);
                add_saddle(&latest, saddle_of(cells[at], cells[beside], distances[at], distances[beside]), depth,
                           basins, table);
            }
        }
        store_saddle(latest, depth, basins, table);
    }
}
