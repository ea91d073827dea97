// Non-local means, after Buades, Coll and Morel. The table holds two floats: the sum of squared differences that noise
// alone gives between two patches, and the factor that turns any excess into the base-2 logarithm of a weight. The rows
// of a tile share the sums over the 3 x 3 voxels that their patches have in common.

kernel void stencil(STENCIL_PARAMETERS) {
    const Tile tile = OWN_TILE;
    const float2 factors = vload2(0, (global const float*)table);
    FOR_EACH_COLUMN(x, tile.width) {
        global const float* middle = tile.corner + halo.z * tile.slice + (halo.y * tile.row + halo.x + x);
        Lanes pulls[ROWS], weights[ROWS];
        UNROLL for (int row = 0; row < ROWS; ++row) pulls[row] = weights[row] = 0;
        for (int dz = 1 - halo.z; dz < halo.z; ++dz) {
            for (int dy = 1 - halo.y; dy < halo.y; ++dy) {
                for (int dx = 1 - halo.x; dx < halo.x; ++dx) {
                    global const float* other = middle + dz * tile.slice + (dy * tile.row + dx);
                    Lanes squares[ROWS + 2], gaps[ROWS + 2];
                    UNROLL for (int row = 0; row < ROWS + 2; ++row) {
                        squares[row] = 0;
                        UNROLL for (int n = 0; n < 9; ++n) {
                            const long offset = (n / 3 - 1) * tile.slice + (row - 1) * tile.row + (n % 3 - 1);
                            const Lanes gap = LOAD_UNALIGNED(other + offset) - LOAD_UNALIGNED(middle + offset);
                            squares[row] = fma(gap, gap, squares[row]);
                            if (n == 4) gaps[row] = gap;
                        }
                    }
                    UNROLL for (int row = 0; row < ROWS; ++row) {
                        const Lanes excess = squares[row] + squares[row + 1] + squares[row + 2] - factors.x;
                        const Lanes exponent = excess < 0 ? (Lanes)0 : excess * factors.y;
                        // The test also fails for NaN, so such patches are ignored.
                        const VECTOR(int) counts = exponent > -60.0f;
                        const Lanes weight = power_of_two(exponent);
                        pulls[row] = counts ? fma(weight, gaps[row + 1], pulls[row]) : pulls[row];
                        weights[row] = counts ? weights[row] + weight : weights[row];
                    }
                }
            }
        }
        UNROLL for (int row = 0; row < ROWS; ++row) {
            const Lanes own = LOAD_UNALIGNED(middle + row * tile.row);
            store_result(tile, x, row, round_to_output(weights[row] > 0 ? own + pulls[row] / weights[row] : own));
        }
    }
}
