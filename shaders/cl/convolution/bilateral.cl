// Bilateral filter, neighbour by neighbour. The table holds their number, and the float factor that turns a squared
// difference of values into the base-2 logarithm of a weight. From its fifth word on, each neighbour has its offset
// from the corner of the neighbourhood, and the logarithm of its spatial weight.

kernel void stencil(STENCIL_PARAMETERS) {
    const Tile tile = OWN_TILE;
    const float factor = as_float(table[1]);
    global const int4* neighbours = (global const int4*)table + 1;
    FOR_EACH_COLUMN(x, tile.width) {
        Lanes own[ROWS], pulls[ROWS], weights[ROWS];
        UNROLL for (int row = 0; row < ROWS; ++row) {
            own[row] = LOAD_UNALIGNED(tile.corner + halo.z * tile.slice + ((halo.y + row) * tile.row + halo.x + x));
            pulls[row] = weights[row] = 0;
        }
        for (int n = 0; n < table[0]; ++n) {
            const int4 neighbour = neighbours[n];
            global const float* values =
                tile.corner + neighbour.z * tile.slice + (neighbour.y * tile.row + neighbour.x + x);
            UNROLL for (int row = 0; row < ROWS; ++row) {
                const Lanes gap = LOAD_UNALIGNED(values + row * tile.row) - own[row];
                const Lanes exponent = fma(factor * gap, gap, (Lanes)as_float(neighbour.w));
                // The test also fails for NaN and for an infinite difference, so those neighbours are ignored.
                const VECTOR(int) counts = exponent > -60.0f;
                const Lanes weight = power_of_two(exponent);
                pulls[row] = counts ? fma(weight, gap, pulls[row]) : pulls[row];
                weights[row] = counts ? weights[row] + weight : weights[row];
            }
        }
        UNROLL for (int row = 0; row < ROWS; ++row) {
            store_result(tile, x, row,
                         round_to_output(weights[row] > 0 ? own[row] + pulls[row] / weights[row] : own[row]));
        }
    }
}
