kernel void clear(global uint4* vectors, long count) {
    FOR_EACH (i, count) {
        vectors[i] = 0;
    }
}
