// Dilation or erosion by a flat element whose chords along x are all centred. The chords come widest first. The running
// extremum is widened by a voxel to either side for each step down in half-width, so a chord costs one aligned load,
// however long it is. Voxels outside the input take no part, and neither does NaN.

#define NEUTRAL (BETWEEN)(MAXIMUM ? BETWEEN_LOWEST : BETWEEN_HIGHEST)

// A tile spans `columns` vectors, of which `halo` at either end are only read. A row has `across` tiles. The output's
// first row lies at `y` and `z` of the input.
typedef struct {
    int columns, halo, across, y, z;
} Tiling;

// `offsets` holds y and z of each chord. It is followed by where the chords of each of the `levels` half-widths end.
#define CHORD_PARAMETERS                                                                                           \
    global const BETWEEN *restrict input, Shape from, global BETWEEN *restrict output, Shape shape, Tiling tiling, \
        global const int2 *restrict offsets, int chords, int levels

#if GPU_STYLE

// A work-item holds 16 bytes of ROWS rows. A group spans several slices, whose loads meet in the L1 cache.

#define PER_VECTOR (16 / BETWEEN_BYTES)

INLINE uint4 best(uint4 a, uint4 b) {
#define BEST_WORDS(part) (MAXIMUM ? higher_words(a.part, b.part) : lower_words(a.part, b.part))
    return (uint4)(BEST_WORDS(x), BEST_WORDS(y), BEST_WORDS(z), BEST_WORDS(w));
}

INLINE uint4 shifted(uint4 low, uint4 high, int bits) {
    return (uint4)(funnel_shift(low.x, high.x, bits), funnel_shift(low.y, high.y, bits),
                   funnel_shift(low.z, high.z, bits), funnel_shift(low.w, high.w, bits));
}

INLINE uint4 widened(uint before, uint4 own, uint after) {
    const int bits = 8 * BETWEEN_BYTES;
    return best(own,
                best(shifted((uint4)(before, own.xyz), own, 32 - bits), shifted(own, (uint4)(own.yzw, after), bits)));
}

kernel void sweep_chords(CHORD_PARAMETERS) {
    local uint firsts[ROWS][GROUP_SIZE], lasts[ROWS][GROUP_SIZE];
    global const int* ends = (global const int*)(offsets + chords);
    const int id = get_local_id(0);
    const int slices = GROUP_SIZE / tiling.columns;
    const int3 tile = locate(OWN_GROUP, tiling.across, (shape.y + ROWS - 1) / ROWS);
    const int column = id % tiling.columns;
    const int x = (tile.x * (tiling.columns - 2 * tiling.halo) - tiling.halo + column) * PER_VECTOR;
    const int y = tile.y * ROWS;
    const int z = tile.z * slices + id / tiling.columns;
    const bool is_within = id < slices * tiling.columns && z < shape.z && x >= 0 && x < shape.x;
    const uint4 neutral = as_uint4((VECTOR(BETWEEN))NEUTRAL);
    const uint4 in_row = as_uint4(CONVERT(BETWEEN_TRUTH)(x + LANE_INDICES < shape.x));

    uint4 results[ROWS];
    UNROLL for (int row = 0; row < ROWS; ++row) results[row] = neutral;
    for (int level = 0, chord = 0;; ++level) {
        for (const int end = is_within ? ends[level] : 0; chord < end; ++chord) {
            const int2 first = offsets[chord] + (int2)(y + tiling.y, z + tiling.z);
            if ((uint)first.y >= from.z) continue;
            global const uint4* values = (global const uint4*)(input + row_start(from, first.x, first.y) + x);
            uint4 loaded[ROWS];
            UNROLL for (int row = 0; row < ROWS; ++row) {
                loaded[row] = (uint)(first.x + row) < from.y ? values[row * (from.pitch / PER_VECTOR)] : neutral;
            }
            UNROLL for (int row = 0; row < ROWS; ++row) results[row] = best(results[row], loaded[row]);
        }
        if (level + 1 == levels) break;
        UNROLL for (int row = 0; row < ROWS; ++row) {
            if (x + PER_VECTOR > shape.x) results[row] = bitselect(neutral, results[row], in_row);
            firsts[row][id] = results[row].x;
            lasts[row][id] = results[row].w;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLL for (int row = 0; row < ROWS; ++row) {
            results[row] = widened(column > 0 ? lasts[row][id - 1] : neutral.x, results[row],
                                   column + 1 < tiling.columns && is_within ? firsts[row][id + 1] : neutral.x);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (!is_within || column < tiling.halo || column >= tiling.columns - tiling.halo) return;
    UNROLL for (int row = 0; row < ROWS; ++row) {
        if (y + row < shape.y) *(global uint4*)(output + row_start(shape, y + row, z) + x) = results[row];
    }
}

#else

// A work-item takes ROWS rows of a tile, and keeps the running extrema in its cache.

typedef VECTOR(BETWEEN) Lanes;

INLINE Lanes best(Lanes so_far, Lanes values) {
    return (MAXIMUM ? values > so_far : values < so_far) ? values : so_far;
}

// Takes AT_ONCE chords for each load and store of the extremum. One that lies outside the input repeats another.
#define AT_ONCE 4

INLINE void add_chords(global const BETWEEN* input, Shape from, int2 place, global const int2* offsets, int count,
                       int columns, local Lanes* restrict so_far) {
    global const Lanes* rows[AT_ONCE];
    for (int chord = 0; chord < count;) {
        int found = 0;
        for (; found < AT_ONCE && chord < count; ++chord) {
            const int2 at = place + offsets[chord];
            rows[found] = (global const Lanes*)(input + row_start(from, at.x, at.y));
            found += (uint)at.x < from.y && (uint)at.y < from.z;
        }
        if (found == 0) return;
        global const Lanes* first = rows[0];
        global const Lanes* second = rows[min(1, found - 1)];
        global const Lanes* third = rows[min(2, found - 1)];
        global const Lanes* fourth = rows[found - 1];
        for (int i = 0; i < columns; ++i)
            so_far[i] = best(best(best(best(so_far[i], first[i]), second[i]), third[i]), fourth[i]);
    }
}

kernel void sweep_chords(CHORD_PARAMETERS) {
    // Each row has a neutral vector before and after it.
    local Lanes extrema[2][ROWS][MOST_COLUMNS + 2];
    global const int* ends = (global const int*)(offsets + chords);
    const int3 tile = locate(get_global_id(0), tiling.across, (shape.y + ROWS - 1) / ROWS);
    const int own = tile.x * (tiling.columns - 2 * tiling.halo);
    const int first = max(own - tiling.halo, 0);
    const int columns = min(own - tiling.halo + tiling.columns, shape.pitch / LANES) - first;
    const int y = tile.y * ROWS;
    const int rows = min(ROWS, shape.y - y);
    const VECTOR(BETWEEN_TRUTH) in_row = CONVERT(BETWEEN_TRUTH)((first + columns - 1) * LANES + LANE_INDICES < shape.x);

    for (int row = 0; row < rows; ++row) {
        for (int i = 0; i <= columns + 1; ++i) extrema[0][row][i] = NEUTRAL;
        extrema[1][row][0] = extrema[1][row][columns + 1] = NEUTRAL;
    }
    for (int level = 0, chord = 0; level < levels; chord = ends[level++]) {
        for (int row = 0; row < rows && level > 0; ++row) {
            local const BETWEEN* before = (local const BETWEEN*)(extrema[~level & 1][row] + 1);
            for (int i = 0; i < columns; ++i, before += LANES) {
                extrema[level & 1][row][i + 1] =
                    best(best(LOAD_UNALIGNED(before - 1), LOAD_UNALIGNED(before)), LOAD_UNALIGNED(before + 1));
            }
        }
        for (int row = 0; row < rows; ++row) {
            local Lanes* so_far = extrema[level & 1][row] + 1;
            add_chords(input + first * LANES, from, (int2)(y + row + tiling.y, tile.z + tiling.z), offsets + chord,
                       ends[level] - chord, columns, so_far);
            so_far[columns - 1] = in_row ? so_far[columns - 1] : (Lanes)NEUTRAL;
        }
    }
    for (int row = 0; row < rows; ++row) {
        global Lanes* results = (global Lanes*)(output + row_start(shape, y + row, tile.z));
        for (int i = own; i < min(own + tiling.columns - 2 * tiling.halo, first + columns); ++i)
            results[i] = extrema[~levels & 1][row][i - first + 1];
    }
}

#endif
