// Separable filters on a GPU. A work-item filters four neighbouring lines at once, one in each lane, and makes SPAN
// results along them, so each value that it loads serves many results from registers.

#define SPAN 8
#define GROUP_SIZE 256
#define COLUMNS_PER_GROUP 32

// Four lines, in the volume or in a tile. Inlining decides which at compile time.
typedef struct {
    bool in_tile;
    global const VECTOR(INPUT)* volume;
    local const Lanes* tile;
    uint stride;    // in the volume: bytes from one position to the next
    int tile_base;  // in a tile: where position 0 lies
    int start;      // the position of the first result
    int first, last;
} Line;

// Work-items read the tile SPAN positions apart. This order puts their reads in different banks.
INLINE int tile_slot(int position) {
    return position ^ (position >> 3 & 7);
}

// The values at `offset` from the first result. Past the ends, the nearest.
INLINE Lanes fetch(Line line, int offset) {
    const int position = clamp(line.start + offset, line.first, line.last);
    if (line.in_tile) return line.tile[tile_slot(line.tile_base + position)];
    return from_input(
        *(global const VECTOR(INPUT)*)((global const char*)line.volume + (ulong)(uint)position * line.stride));
}

// The arithmetic supplies these. They serve a constant radius from 1 to NARROW, any larger one, and 0.
#define NARROW 3
INLINE void filter_narrow(Line line, constant float* taps, int radius, Lanes results[SPAN]);
INLINE void filter_wide(Line line, constant float* taps, int radius, Lanes results[SPAN]);
INLINE Lanes filter_alone(Lanes values, constant float* taps);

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

// A group takes a few columns through 64 slices, so its work-items find each other's loads in the first-level cache.
// Groups that follow each other along z find them in the second.
kernel void filter_z(global const VECTOR(INPUT)* restrict input, global VECTOR(OUTPUT)* restrict slab, Shape shape,
                     int first, int count, constant float* taps, Axis z) {
    const int plane = (long)shape.pitch * shape.y / LANES;
    const uint slices_per_group = GROUP_SIZE / COLUMNS_PER_GROUP * SPAN;
    const uint groups_deep = (count + slices_per_group - 1) / slices_per_group;
    const uint group = get_group_id(0);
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

// Turns four vectors of four values about their diagonal.
INLINE void transpose(const Lanes from[4], Lanes to[4]) {
    to[0] = (Lanes)(from[0].x, from[1].x, from[2].x, from[3].x);
    to[1] = (Lanes)(from[0].y, from[1].y, from[2].y, from[3].y);
    to[2] = (Lanes)(from[0].z, from[1].z, from[2].z, from[3].z);
    to[3] = (Lanes)(from[0].w, from[1].w, from[2].w, from[3].w);
}

// Filters along y into a tile whose lanes are four rows, so that the same arithmetic then filters along x.
kernel void filter_yx(global const VECTOR(INPUT)* restrict slab, global OUTPUT* output, Shape shape, int first,
                      constant float* taps, Axis y, Axis x, Tiling tiling, global const void* kept, Ending ending) {
    local Lanes tile[GROUP_SIZE * SPAN];
    const int3 place = locate(get_group_id(0), tiling.across, tiling.down);
    const int left = place.x * tiling.width;
    const int top = place.y * tiling.height;
    const int tile_left = left - tiling.halo;
    const uint columns = tiling.width + 2 * tiling.halo;
    const uint id = get_local_id(0);
    Lanes results[SPAN];
    Lanes turned[SPAN];

    int column = id % (columns / LANES) * LANES;
    int row = id / (columns / LANES) * SPAN;
    if (row < tiling.height && top + row < shape.y && tile_left + column >= 0 && tile_left + column < shape.x) {
        const Line line = {.volume = slab + (row_start(shape, 0, place.z) + tile_left + column) / LANES,
                           .stride = shape.pitch * INPUT_BYTES,
                           .start = top + row,
                           .last = shape.y - 1};
        filter_span(line, taps + y.first_tap, y.radius, results);
        transpose(results, turned);
        transpose(results + 4, turned + 4);
        UNROLL for (int k = 0; k < SPAN; ++k) {
            tile[tile_slot((row / LANES + k / LANES) * columns + column + k % LANES)] = turned[k];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    column = left + id % (tiling.width / SPAN) * SPAN;
    row = id / (tiling.width / SPAN) * LANES;
    if (row >= tiling.height || top + row >= shape.y || column >= shape.x) return;
    const Line line = {.in_tile = true,
                       .tile = tile,
                       .tile_base = row / LANES * columns - tile_left,
                       .start = column,
                       .first = max(tile_left, 0),
                       .last = min(tile_left + (int)columns, shape.x) - 1};
    filter_span(line, taps + x.first_tap, x.radius, results);
    transpose(results, turned);
    transpose(results + 4, turned + 4);
    // All loads come before the first store, which might overwrite them for all that the compiler knows.
    UNROLL for (int k = 0; k < SPAN; ++k) {
        const long start = row_start(shape, min(top + row + k % LANES, shape.y - 1), first + place.z) + column;
        turned[k] = apply_ending(turned[k], ending, kept, start / LANES + k / LANES);
    }
    UNROLL for (int k = 0; k < LANES; ++k) {
        if (top + row + k >= shape.y) break;
        *(global JOIN(OUTPUT, 8)*)(output + row_start(shape, top + row + k, first + place.z) + column) =
            (JOIN(OUTPUT, 8))(to_output(turned[k]), to_output(turned[k + 4]));
    }
}
