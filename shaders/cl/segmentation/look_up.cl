// The padding of rows may hold any number, so labels are clamped to the table.
kernel void look_up(global const VECTOR(uint)* labels, long vectors, global const uint* restrict values, uint last,
                    global VECTOR(OUTPUT)* output) {
    FOR_EACH (i, vectors) {
        const VECTOR(uint) own = min(labels[i], (VECTOR(uint))last);
        if (!GPU_STYLE && !any_lane(own != own.s0)) {
            output[i] = (OUTPUT)values[own.s0];
            continue;
        }
        uint lanes[LANES];
        STORE_UNALIGNED(own, lanes);
        UNROLL for (int lane = 0; lane < LANES; ++lane) lanes[lane] = values[lanes[lane]];
        output[i] = CONVERT(OUTPUT)(LOAD_UNALIGNED(lanes));
    }
}
