// The bounds are in the voxels' own type, so the comparison is exact.
kernel void count_intervals(global const VECTOR(INPUT)* input, global VECTOR(uchar)* output, long vectors,
                            global const JOIN(INPUT, 2) * restrict bounds, int count) {
    FOR_EACH (i, vectors) {
        const VECTOR(INPUT) values = input[i];
        VECTOR(uchar) sums = 0;
        for (int n = 0; n < count; ++n) {
            sums += CONVERT(uchar)((values >= bounds[n].x) & (values <= bounds[n].y)) & (uchar)1;
        }
        output[i] = sums;
    }
}
