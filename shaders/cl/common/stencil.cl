// Neighbourhood filters. A group processes ROWS rows of up to WIDTH voxels in SLICES slices, from a copy of the input
// that is padded by `halo` on all sides. The step supplies a kernel named `stencil` that takes STENCIL_PARAMETERS.

typedef VECTOR(BETWEEN) Lanes;

#define STENCIL_PARAMETERS                                                                                  \
    global const BETWEEN *restrict padded, Shape padded_shape, int4 halo, global const int *restrict table, \
        global OUTPUT *restrict output, Shape shape, int first

typedef struct {
    // The lowest corner of the neighbourhood of the tile's first voxel, and the strides along y and z.
    global const BETWEEN* corner;
    int row;
    long slice;
    global OUTPUT* results;
    int result_row, width, height, depth;
} Tile;

INLINE Tile find_tile(global const BETWEEN* padded, Shape padded_shape, global OUTPUT* output, Shape shape, int first) {
    const int3 place = locate(OWN_GROUP, (shape.pitch + WIDTH - 1) / WIDTH, (shape.y + ROWS - 1) / ROWS);
    const int x = place.x * WIDTH;
    const int y = place.y * ROWS;
    const int z = place.z * SLICES;
    return (Tile){padded + row_start(padded_shape, y, z) + x,
                  padded_shape.pitch,
                  (long)padded_shape.pitch * padded_shape.y,
                  output + row_start(shape, y, first + z) + x,
                  shape.pitch,
                  min(WIDTH, shape.pitch - x),
                  min(ROWS, shape.y - y),
                  min(SLICES, shape.z - first - z)};
}

#define OWN_TILE find_tile(padded, padded_shape, output, shape, first)

// The vectors of a row that this work-item takes.
#define FOR_EACH_COLUMN(x, width) for (int x = get_local_id(0) * LANES; x < (width); x += GROUP_SIZE * LANES)

INLINE void store_result(Tile tile, int x, int row, VECTOR(OUTPUT) results) {
    if (row < tile.height) *(global VECTOR(OUTPUT)*)(tile.results + row * tile.result_row + x) = results;
}
