kernel void gather(global const INPUT* input, global const long* offsets, global INPUT* values, long count) {
    FOR_EACH (i, count) {
        values[i] = input[offsets[i]];
    }
}
