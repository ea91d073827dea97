// The table holds floats: the factor of the squared difference of values, then those of the squared offsets along x,
// y and z. Their sum is the weight's logarithm to base 2.

// For x <= 0, to within 3e-7. PoCL's own exp2 is several times slower.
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
        global const float* middle = tile.corner + reach.z * tile.slice + (reach.y * tile.row + reach.x + x);
        const Lanes own = LOAD_UNALIGNED(middle);
        Lanes pulls = 0;
        Lanes weights = 0;
        for (int z = -reach.z; z <= reach.z; ++z) {
            for (int y = -reach.y; y <= reach.y; ++y) {
                for (int i = -reach.x; i <= reach.x; ++i) {
                    const Lanes gap = LOAD_UNALIGNED(middle + z * tile.slice + (y * tile.row + i)) - own;
                    const Lanes exponent =
                        factors.s0 * gap * gap + (factors.s1 * i * i + factors.s2 * y * y + factors.s3 * z * z);
                    // This fails for NaN and for an infinite gap too, so those take no part.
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
