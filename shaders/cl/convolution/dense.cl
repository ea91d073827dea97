// A weighted sum over a box of SIZE_X by SIZE_Y by any number of voxels. The table holds the weights as floats.
// Each row that a work-item loads serves up to ROWS results. The sizes are constants, since no slider changes them.

#define IS_SMALL (SIZE_X * SIZE_Y <= 81)
#if IS_SMALL
#define UNROLL_IF_SMALL UNROLL
#else
#define UNROLL_IF_SMALL
#endif

kernel void stencil(STENCIL_PARAMETERS) {
    const Tile tile = OWN_TILE;
    FOR_EACH_COLUMN(x, tile.width) {
        Lanes sums[ROWS];
        UNROLL for (int row = 0; row < ROWS; ++row) sums[row] = 0;
        for (int z = 0; z <= 2 * halo.z; ++z) {
            global const float* weights = (global const float*)table + z * SIZE_X * SIZE_Y;
            UNROLL_IF_SMALL for (int y = 0; y < SIZE_Y + ROWS - 1; ++y) {
                global const float* source = tile.corner + z * tile.slice + (y * tile.row + x);
#if GPU_STYLE && IS_SMALL
                // A GPU loads whole vectors only where they are aligned.
                float values[SIZE_X + 2 * LANES];
                UNROLL for (int i = 0; i < SIZE_X + LANES - 1; i += LANES) {
                    STORE_UNALIGNED(*(global const Lanes*)(source + i), values + i);
                }
#else
                global const float* values = source;
#endif
                UNROLL_IF_SMALL for (int i = 0; i < SIZE_X; ++i) {
                    const Lanes window = LOAD_UNALIGNED(values + i);
                    UNROLL for (int row = 0; row < ROWS; ++row) {
                        if (y >= row && y - row < SIZE_Y)
                            sums[row] = multiply_add(weights[(y - row) * SIZE_X + i], window, sums[row]);
                    }
                }
            }
        }
        UNROLL for (int row = 0; row < ROWS; ++row) store_result(tile, x, row, sums[row]);
    }
}
