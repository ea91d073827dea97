// Dilation or erosion by an arbitrary element, using chord decomposition. A chord is a run along x of constant height,
// and the chords are sorted longest first. The running extremum is widened along x whenever the length drops, so each
// chord costs one load, however long it is.

#define LONGEST_CHORD 129

// The table holds the number of levels, padded to four words. Each level is followed by its chords: where each
// begins, counted from the corner of the neighbourhood, and its height.
typedef struct {
    int length, chords, unused[2];
} Level;

INLINE Lanes best(Lanes a, Lanes b) {
    return MAXIMUM ? max(a, b) : min(a, b);
}

INLINE VECTOR(OUTPUT) saturated(Lanes values) {
#if BETWEEN_IS_FLOAT
    return values;
#else
#if HAS_HEIGHTS
    // Only the padding has such extreme values. The neighbourhood is then empty, and the result is the limit of the
    // volume's own type.
    values = MAXIMUM ? (values < BETWEEN_LOWEST / 4 ? (Lanes)VOXEL_LOWEST : values)
                     : (values > BETWEEN_HIGHEST / 4 ? (Lanes)VOXEL_HIGHEST : values);
#endif
    return JOIN(CONVERT(OUTPUT), _sat)(values);
#endif
}

kernel void stencil(STENCIL_PARAMETERS) {
    local BETWEEN so_far[2][ROWS][WIDTH + LONGEST_CHORD - 1 + LANES];
    const Tile tile = OWN_TILE;
    const int levels = table[0];
    global const Level* level = (global const Level*)(table + 4);
    int longer = 0;

    // The last level always has length 1, even if it has no chords.
    for (int done = 0; done < levels; ++done) {
        const int length = level->length;
        const int count = level->chords;
        global const int4* chords = (global const int4*)(level + 1);
        FOR_EACH_COLUMN(x, tile.width + length - 1) {
            Lanes results[ROWS];
            UNROLL for (int row = 0; row < ROWS; ++row) results[row] = MAXIMUM ? BETWEEN_LOWEST : BETWEEN_HIGHEST;
            for (int shift = 0; shift <= longer - length; ++shift) {
                UNROLL for (int row = 0; row < ROWS; ++row) {
                    results[row] = best(results[row], LOAD_UNALIGNED(&so_far[~done & 1][row][x + shift]));
                }
            }
            _Pragma("unroll 4") for (int i = 0; i < count; ++i) {
                const int4 chord = chords[i];
                global const BETWEEN* values = tile.corner + chord.z * tile.slice + (chord.y * tile.row + chord.x + x);
                UNROLL for (int row = 0; row < ROWS; ++row) {
                    Lanes candidates = LOAD_UNALIGNED(values + row * tile.row);
#if HAS_HEIGHTS
                    candidates += BETWEEN_IS_FLOAT ? (BETWEEN)as_float(chord.w) : (BETWEEN)chord.w;
#endif
                    results[row] = best(results[row], candidates);
                }
            }
            UNROLL for (int row = 0; row < ROWS; ++row) {
                if (length == 1) {
                    store_result(tile, x, row, saturated(results[row]));
                } else {
                    STORE_UNALIGNED(results[row], &so_far[done & 1][row][x]);
                }
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        longer = length;
        level += 1 + count;
    }
}
