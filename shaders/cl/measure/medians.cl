// One pass of a radix selection, for each label's two middle values. Keys have the order of the values. Of those that
// begin as one of the two does, as far as is known, it counts the next byte.
kernel void count_digits(global const INPUT* labels, global const OTHER* values, Shape shape, global const uint* listed,
                         int count, global const uint2* known, int shift, global uint* bins) {
    FOR_EACH_SET_VOXEL (at, shape, labels + offset_in(shape, at)) {
        const long i = offset_in(shape, at);
        const int row = labels[i] != 0 ? place_in_list(listed, count, labels[i]) : -1;
        if (row < 0) continue;
#if OTHER_IS_FLOAT
        if (!isfinite(values[i])) continue;
        const uint bits = as_uint(values[i]);
        const uint key = bits >> 31 ? ~bits : bits | 0x80000000u;
#else
        const uint key = (long)values[i] - (long)OTHER_LOWEST;
#endif
        const uint start = key >> shift >> 8;
        if (start == known[row].x || start == known[row].y)
            atomic_inc(bins + 512 * row + (start == known[row].x ? 0 : 256) + (key >> shift & 255));
    }
}
