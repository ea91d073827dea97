// Counts the voxels of the sample, and how many of them have a label.
kernel void count_sample(global const INPUT* labels, global const uchar* flags, Shape shape, global const int4* region,
                         global uint* counts) {
    uint2 own = 0;
    FOR_EACH_VECTOR (place, shape) {
        const int4 within = row_within(region, place.y, place.z);
        const int16 x = place.x + SIXTEEN_INDICES;
        const int16 held =
            convert_int16(*(global const uchar16*)(flags + row_start(shape, place.y, place.z) + place.x));
        const uint in_sample = bits_of(((held & IN_SAMPLE) == IN_SAMPLE) & (x >= within.x) & (x < within.y));
        own += (uint2)(popcount(in_sample), popcount(in_sample & labelled_lanes(labels_at(labels, shape, place))));
    }
    if (own.x != 0) atomic_add(counts, own.x);
    if (own.y != 0) atomic_add(counts + 1, own.y);
}

INLINE bool is_at_masked_border(global const uchar* flags, Shape shape, int x, int y, int z) {
    global const uchar* row = flags + row_start(shape, y, z);
    const int around =
        row[x] & row[max(x - 1, 0)] & row[min(x + 1, shape.x - 1)] & flags[row_start(shape, max(y - 1, 0), z) + x] &
        flags[row_start(shape, min(y + 1, shape.y - 1), z) + x] & flags[row_start(shape, y, max(z - 1, 0)) + x] &
        flags[row_start(shape, y, min(z + 1, shape.z - 1)) + x];
    return (around & WITHIN_BORDER) == 0;
}

kernel void list_at_border(global const INPUT* labels, global const uchar* flags, Shape shape, global uint* words,
                           uint mask) {
    const PairTable table = {words, mask};
    FOR_EACH_VECTOR (place, shape) {
        const uint16 own = labels_at(labels, shape, place);
        for (uint left = labelled_lanes(own); left != 0; left &= left - 1) {
            const int lane = lowest_bit(left);
            if (!is_at_masked_border(flags, shape, place.x + lane, place.y, place.z)) continue;
            if (has_overflowed(table)) return;
            claim(table, lane_of(own, lane), 1);
        }
    }
}
