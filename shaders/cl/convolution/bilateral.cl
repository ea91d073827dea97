// Bilateral filter. The table holds float factors: for the squared difference of values, then for the squared offsets
// along x, y and z. The weighted sum is the base-2 logarithm of a neighbour's weight.

// 2^x for x <= 0, to within 3e-7. PoCL's own exp2 is several times slower.
INLINE Lanes power_of_two(Lanes x) {
#if GPU_STYLE
    return native_exp2(x);
#else
    const Lanes shifted = x + 0x1.8p23f;
    const Lanes f = x - (shifted - 0x1.8p23f);
    const Lanes fraction =
        1 + f * (0.69314718f +
                 f * (0.24022651f + f * (0.05550411f + f * (0.00961813f + f * (0.00133336f + f * 0.00015404f)))));
    return JOIN(as_float, LANES)(JOIN(as_int, LANES)(fraction) + (JOIN(as_int, LANES)(shifted) << 23));
#endif
}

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
