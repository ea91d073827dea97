// All three axes of a short weighted sum in one pass on a GPU. A group marches through the slices of a tile. Its
// work-items keep the unfinished results along z in registers, and each finished slice meets in local memory, where it
// is filtered along y and then along x.

#define ROWS_AT_ONCE 2
#define TAPS (2 * RADIUS + 1)
// The tile with its halo: vectors along x, and rows.
#define HALO_VECTORS ((RADIUS + LANES - 1) / LANES)
#define ACROSS (TILE_WIDTH / LANES + 2 * HALO_VECTORS)
#define DOWN (TILE_HEIGHT + 2 * RADIUS)
#define ROUNDS(count) (((count) + GROUP_SIZE - 1) / GROUP_SIZE)

typedef struct {
    float x[MOST_TAPS], y[MOST_TAPS], z[MOST_TAPS];
} Taps;

// A vector that begins at `x`, with the nearest voxel of the row in the place of those outside it.
INLINE Lanes repeat_ends(Lanes nearest, int x, int width) {
    if (x < 0) return nearest.x;
    const int last = (width - 1) % LANES;
    const float end = last == 0 ? nearest.x : last == 1 ? nearest.y : last == 2 ? nearest.z : nearest.w;
    return x + LANE_INDICES < width ? nearest : (Lanes)end;
}

INLINE void filter_columns(local const Lanes* values, Taps taps, local Lanes* results) {
    Lanes sums[ROWS_AT_ONCE];
    UNROLL for (int row = 0; row < ROWS_AT_ONCE; ++row) sums[row] = 0;
    UNROLL for (int i = 0; i < TAPS + ROWS_AT_ONCE - 1; ++i) {
        const Lanes own = values[i * ACROSS];
        UNROLL for (int row = 0; row < ROWS_AT_ONCE; ++row) {
            if (i >= row && i - row < TAPS) sums[row] = multiply_add(taps.y[i - row], own, sums[row]);
        }
    }
    UNROLL for (int row = 0; row < ROWS_AT_ONCE; ++row) results[row * ACROSS] = sums[row];
}

INLINE Lanes filter_row(local const Lanes* values, Taps taps) {
    float row[(2 * HALO_VECTORS + 1) * LANES];
    UNROLL for (int i = 0; i <= 2 * HALO_VECTORS; ++i) {
        const Lanes own = values[i];
        row[4 * i] = own.x, row[4 * i + 1] = own.y, row[4 * i + 2] = own.z, row[4 * i + 3] = own.w;
    }
    Lanes sums = 0;
    UNROLL for (int i = 0; i < TAPS; ++i) {
        const int first = i + HALO_VECTORS * LANES - RADIUS;
        sums = multiply_add(taps.x[i], (Lanes)(row[first], row[first + 1], row[first + 2], row[first + 3]), sums);
    }
    return sums;
}

// Four voxels as whole words. Unpacking them at once would wait for the load.
#if INPUT_BYTES == 1
typedef uint Packed;
#elif INPUT_BYTES == 2
typedef uint2 Packed;
#else
typedef uint4 Packed;
#endif

// A work-item's columns of the tile, with the next slice on its way from memory.
#define COLUMNS ROUNDS(DOWN* ACROSS)
typedef struct {
    int x[COLUMNS], place[COLUMNS];
    Packed next[COLUMNS];
    Lanes unfinished[COLUMNS][TAPS];
} Columns;

// Adds the waiting slice to all results that it reaches, which finishes the last, and starts loading another.
INLINE void advance(Columns* columns, global const Packed* restrict next_slice, Taps taps) {
    UNROLL for (int n = 0; n < COLUMNS; ++n) {
        const Lanes own = from_input(JOIN(as_, VECTOR(INPUT))(columns->next[n]));
        columns->next[n] = next_slice[columns->place[n]];
        UNROLL for (int k = TAPS - 1; k >= 0; --k) {
            columns->unfinished[n][k] = multiply_add(taps.z[k], own, k > 0 ? columns->unfinished[n][k - 1] : (Lanes)0);
        }
    }
}

kernel void march(global const Packed* restrict input, global VECTOR(OUTPUT)* output, Shape shape, int depth, Taps taps,
                  global const void* kept, Ending ending) {
    local Lanes after_z[DOWN * ACROSS], after_y[TILE_HEIGHT * ACROSS];
    const uint id = get_local_id(0);
    const int3 corner =
        locate(OWN_GROUP, (shape.pitch + TILE_WIDTH - 1) / TILE_WIDTH, (shape.y + TILE_HEIGHT - 1) / TILE_HEIGHT) *
        (int3)(TILE_WIDTH, TILE_HEIGHT, depth);
    const int across = shape.pitch / LANES;
    const long plane = (long)across * shape.y;
    const bool is_at_end = corner.x == 0 || corner.x + TILE_WIDTH + RADIUS > shape.x;

    Columns columns = {0};
    UNROLL for (int n = 0; n < COLUMNS; ++n) {
        const int own = min(id + n * GROUP_SIZE, DOWN * ACROSS - 1u);
        columns.x[n] = corner.x + (own % ACROSS - HALO_VECTORS) * LANES;
        columns.place[n] = clamp(corner.y + own / ACROSS - RADIUS, 0, shape.y - 1) * across +
                           clamp(columns.x[n], 0, shape.x - 1) / LANES;
    }
    for (int z = corner.z - RADIUS; z <= corner.z + RADIUS; ++z)
        advance(&columns, input + clamp(z, 0, shape.z - 1) * plane, taps);

    for (int z = corner.z; z < min(corner.z + depth, shape.z); ++z) {
        advance(&columns, input + min(z + RADIUS + 1, shape.z - 1) * plane, taps);
        UNROLL for (int n = 0; n < COLUMNS; ++n) {
            Lanes finished = columns.unfinished[n][TAPS - 1];
            if (is_at_end) finished = repeat_ends(finished, columns.x[n], shape.x);
            if (id + n * GROUP_SIZE < DOWN * ACROSS) after_z[id + n * GROUP_SIZE] = finished;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLL for (int n = 0; n < ROUNDS(TILE_HEIGHT / ROWS_AT_ONCE * ACROSS); ++n) {
            const uint own = id + n * GROUP_SIZE;
            const uint first = own / ACROSS * ROWS_AT_ONCE * ACROSS + own % ACROSS;
            if (own < TILE_HEIGHT / ROWS_AT_ONCE * ACROSS) filter_columns(after_z + first, taps, after_y + first);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLL for (int n = 0; n < ROUNDS(TILE_HEIGHT * TILE_WIDTH / LANES); ++n) {
            const int row = (id + n * GROUP_SIZE) / (TILE_WIDTH / LANES);
            const int column = (id + n * GROUP_SIZE) % (TILE_WIDTH / LANES);
            if (row >= TILE_HEIGHT || corner.y + row >= shape.y || corner.x + column * LANES >= shape.x) continue;
            const long at = z * plane + ((corner.y + row) * across + corner.x / LANES + column);
            output[at] = to_output(apply_ending(filter_row(after_y + row * ACROSS + column, taps), ending, kept, at));
        }
    }
}
