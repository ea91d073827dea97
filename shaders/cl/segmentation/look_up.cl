// The padding of rows may hold any number, so labels are clamped to the table.
kernel void look_up(global const VECTOR(uint)* labels, long vectors, global const uint* restrict values, uint last,
                    global VECTOR(OUTPUT)* output) {
    FOR_EACH (i, vectors) {
        uint lanes[LANES];
        STORE_UNALIGNED(min(labels[i], (VECTOR(uint))last), lanes);
        UNROLL for (int lane = 0; lane < LANES; ++lane) lanes[lane] = values[lanes[lane]];
        output[i] = CONVERT(OUTPUT)(LOAD_UNALIGNED(lanes));
    }
}
