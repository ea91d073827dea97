// Bilateral filter. The table holds float factors: for the squared difference of values, then for the squared offsets
// along x, y and z. The weighted sum is the base-2 logarithm of a neighbour's weight.

kernel void stencil(STENCIL_PARAMETERS) {
    const Tile tile = OWN_TILE;
    const float4 factors = vload4(0, (global const float*)table);
    FOR_EACH_COLUMN(x, tile.width) {
        global const float* middle = tile.corner + halo.z * tile.slice + (halo.y * tile.row + halo.x + x);
        const Lanes own = LOAD_UNALIGNED(middle);
        Lanes pulls = 0;
        Lanes weights = 0;
        for (int z = -halo.z; z <= halo.z; ++z) {
            for (int y = -halo.y; y <= halo.y; ++y) {
                for (int i = -halo.x; i <= halo.x; ++i) {
                    const Lanes gap = LOAD_UNALIGNED(middle + z * tile.slice + (y * tile.row + i)) - own;
                    const Lanes exponent =
                        factors.s0 * gap * gap + (factors.s1 * i * i + factors.s2 * y * y + factors.s3 * z * z);
                    // The test also fails for NaN and for an infinite difference, so those neighbours are ignored.
                    const VECTOR(int) counts = exponent > -60.0f;
                    const Lanes weight = power_of_two(exponent);
                    pulls = counts ? pulls + weight * gap : pulls;
                    weights = counts ? weights + weight : weights;
                }
            }
        }
        store_result(tile, x, 0, round_to_output(weights > 0 ? own + pulls / weights : own));
    }
}
