// Separable filters on a GPU. A work-item filters four neighbouring lines at once, one in each lane, and makes SPAN
// results along them, so each value that it loads serves many results from registers.

#define SPAN 8
#define GROUP_SIZE 256
#define COLUMNS_PER_GROUP 32
#define LONG_COLUMNS 16

// Four lines, in the volume or in a tile. Inlining decides which at compile time.
typedef struct {
    bool in_tile;
    global const VECTOR(INPUT)* volume;
    local const Lanes* tile;
    uint stride;    // in the volume: bytes from one position to the next
    int tile_base;  // in a tile: where position 0 lies
    int start;      // the position of the first result
    int first, last;
    Fusion fusion;
} Line;

// Work-items read the tile SPAN positions apart. This layout avoids bank conflicts.
INLINE int tile_slot(int position) {
    return position ^ (position >> 3 & 7);
}

// The values at `offset` from the first result, clamped to the ends of the line.
INLINE Lanes fetch(Line line, int offset) {
    const int position = clamp(line.start + offset, line.first, line.last);
    if (line.in_tile) return line.tile[tile_slot(line.tile_base + position)];
    return read_fused(
        (global const VECTOR(INPUT)*)((global const char*)line.volume + (ulong)(uint)position * line.stride),
        line.fusion);
}

// The arithmetic supplies these. They serve a constant radius from 1 to NARROW, and any larger one.
#define NARROW 3
INLINE void filter_narrow(Line line, constant float* taps, int radius, Lanes results[SPAN]);
INLINE void filter_wide(Line line, constant float* taps, int radius, Lanes results[SPAN]);

INLINE void filter_span(Line line, constant float* taps, int radius, Lanes results[SPAN]) {
    if (radius > NARROW) {
        filter_wide(line, taps, radius, results);
    } else if (radius == 3) {
        filter_narrow(line, taps, 3, results);
    } else if (radius == 2) {
        filter_narrow(line, taps, 2, results);
    } else if (radius == 1) {
        filter_narrow(line, taps, 1, results);
    } else {
        UNROLL for (int k = 0; k < SPAN; ++k) results[k] = filter_alone(fetch(line, k), taps);
    }
}

// A group processes a few columns through 64 slices, so its work-items find each other's loads in the L1 cache.
// Consecutive groups along z find them in the L2 cache.
kernel void filter_z(global const VECTOR(INPUT)* restrict input, global VECTOR(OUTPUT)* restrict slab, Shape shape,
                     int first, int count, constant float* taps, Axis z) {
    const int plane = (long)shape.pitch * shape.y / LANES;
    const uint slices_per_group = GROUP_SIZE / COLUMNS_PER_GROUP * SPAN;
    const uint groups_deep = (count + slices_per_group - 1) / slices_per_group;
    const uint group = OWN_GROUP;
    const uint id = get_local_id(0);
    const int column = group / groups_deep * COLUMNS_PER_GROUP + id % COLUMNS_PER_GROUP;
    const int slice = group % groups_deep * slices_per_group + id / COLUMNS_PER_GROUP * SPAN;
    if (column >= plane || slice >= count) return;

    const Line line = {
        .volume = input + column, .stride = plane * LANES * INPUT_BYTES, .start = first + slice, .last = shape.z - 1};
    Lanes results[SPAN];
    filter_span(line, taps + z.first_tap, z.radius, results);
    UNROLL for (int k = 0; k < SPAN; ++k) {
        if (slice + k < count) slab[(long)(slice + k) * plane + column] = to_output(results[k]);
    }
}

// Tiles of `width` by `height` results, `across` by `down` in each slice, with `halo` more columns on either side.
typedef struct {
    int width, halo, height, across, down;
} Tiling;

// Transposes a 4 x 4 matrix.
INLINE void transpose(const Lanes from[4], Lanes to[4]) {
    to[0] = (Lanes)(from[0].x, from[1].x, from[2].x, from[3].x);
    to[1] = (Lanes)(from[0].y, from[1].y, from[2].y, from[3].y);
    to[2] = (Lanes)(from[0].z, from[1].z, from[2].z, from[3].z);
    to[3] = (Lanes)(from[0].w, from[1].w, from[2].w, from[3].w);
}

// A group filters along y into a tile whose lanes are four rows, so that the same arithmetic then filters along x.
typedef struct {
    Tiling tiling;
    Shape shape;
    local Lanes* values;
    int left, top, slice, columns;

} Tile;

INLINE Tile own_tile(Tiling tiling, Shape shape, local Lanes* values) {
    const int3 place = locate(OWN_GROUP, tiling.across, tiling.down);
    return (Tile){tiling,
                  shape,
                  values,
                  place.x * tiling.width,
                  place.y * tiling.height,
                  place.z,
                  tiling.width + 2 * tiling.halo};
}

// Where this work-item's results along x begin: in the row, and in the tile.
INLINE int own_column(Tile tile) {
    return tile.left + (uint)get_local_id(0) % (tile.tiling.width / SPAN) * SPAN;
}

INLINE int own_row(Tile tile) {
    return (uint)get_local_id(0) / (tile.tiling.width / SPAN) * LANES;
}

INLINE void fill_tile(Tile tile, global const VECTOR(INPUT)* input, Fusion fusion, constant float* taps, int radius) {
    const uint id = get_local_id(0);
    const int column = id % (tile.columns / LANES) * LANES;
    const int row = id / (tile.columns / LANES) * SPAN;
    const int x = tile.left - tile.tiling.halo + column;
    if (row >= tile.tiling.height || tile.top + row >= tile.shape.y || x < 0 || x >= tile.shape.x) return;
    const Line line = {.volume = input + (row_start(tile.shape, 0, tile.slice) + x) / LANES,
                       .stride = tile.shape.pitch * INPUT_BYTES,
                       .start = tile.top + row,
                       .last = tile.shape.y - 1,
                       .fusion = fusion};
    Lanes results[SPAN];
    Lanes turned[SPAN];
    if (fusion.slices == 0) {
        filter_span(line, taps, radius, results);
    } else if (radius == 1) {
        filter_narrow(line, taps, 1, results);
    } else {
        UNROLL for (int k = 0; k < SPAN; ++k) results[k] = filter_alone(fetch(line, k), taps);
    }
    transpose(results, turned);
    transpose(results + 4, turned + 4);
    UNROLL for (int k = 0; k < SPAN; ++k) {
        tile.values[tile_slot((row / LANES + k / LANES) * tile.columns + column + k % LANES)] = turned[k];
    }
}

INLINE bool has_rows(Tile tile) {
    return own_row(tile) < tile.tiling.height && tile.top + own_row(tile) < tile.shape.y &&
           own_column(tile) < tile.shape.x;
}

// A work-item that has no rows still gets a line within the tile.
INLINE Line own_rows(Tile tile) {
    const int left = tile.left - tile.tiling.halo;
    return (Line){.in_tile = true,
                  .tile = tile.values,
                  .tile_base = min(own_row(tile), tile.tiling.height - 1) / LANES * tile.columns - left,
                  .start = own_column(tile),
                  .first = max(left, 0),
                  .last = min(left + tile.columns, tile.shape.x) - 1};
}

INLINE void store_rows(Tile tile, const Lanes results[SPAN], global OUTPUT* output, int first, global const void* kept,
                       Ending ending) {
    const Shape shape = tile.shape;
    const int top = tile.top + own_row(tile);
    Lanes turned[SPAN];
    transpose(results, turned);
    transpose(results + 4, turned + 4);
    // All loads come before the first store, since the compiler must assume that the store aliases them.
    UNROLL for (int k = 0; k < SPAN; ++k) {
        const long start = row_start(shape, min(top + k % LANES, shape.y - 1), first + tile.slice) + own_column(tile);
        turned[k] = apply_ending(turned[k], ending, kept, start / LANES + k / LANES);
    }
    UNROLL for (int k = 0; k < LANES; ++k) {
        if (top + k >= shape.y) break;
        *(global JOIN(OUTPUT, 8)*)(output + row_start(shape, top + k, first + tile.slice) + own_column(tile)) =
            (JOIN(OUTPUT, 8))(to_output(turned[k]), to_output(turned[k + 4]));
    }
}

kernel void filter_yx(global const VECTOR(INPUT)* restrict slab, global OUTPUT* output, Shape shape, int first,
                      constant float* taps, Axis y, Axis x, Tiling tiling, global const void* kept, Ending ending) {
    local Lanes values[GROUP_SIZE * SPAN];
    const Tile tile = own_tile(tiling, shape, values);
    fill_tile(tile, slab, (Fusion){0}, taps + y.first_tap, y.radius);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (!has_rows(tile)) return;
    Lanes results[SPAN];
    filter_span(own_rows(tile), taps + x.first_tap, x.radius, results);
    store_rows(tile, results, output, first, kept, ending);
}

// All three axes at once, where no radius is above 1.
kernel void filter_small(global const VECTOR(INPUT)* restrict input, global OUTPUT* output, Shape shape,
                         constant float* taps, Axis z, Axis y, Axis x, Tiling tiling, global const void* kept,
                         Ending ending) {
    local Lanes values[GROUP_SIZE * SPAN];
    const Tile tile = own_tile(tiling, shape, values);
    if (z.radius == 1) {
        fill_tile(tile, input, fusion_at(tile.slice, 3, shape, taps + z.first_tap), taps + y.first_tap, y.radius);
    } else {
        fill_tile(tile, input, fusion_at(tile.slice, 1, shape, taps + z.first_tap), taps + y.first_tap, y.radius);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (!has_rows(tile)) return;
    Lanes results[SPAN];
    filter_span(own_rows(tile), taps + x.first_tap, min(x.radius, 1), results);
    store_rows(tile, results, output, 0, kept, ending);
}
