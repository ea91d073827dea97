// Prepares voxels for a 3D texture, whose rows have no padding.

#define UNPADDED_STORE(name, type)                                                       \
    INLINE void name(VECTOR(type) values, Shape shape, uint item, global type* target) { \
        const uint per_row = shape.pitch / LANES;                                        \
        const uint row = item / per_row;                                                 \
        const int x = (item - row * per_row) * LANES;                                    \
        target += (long)row * shape.x + x;                                               \
        if (x + LANES > shape.x) {                                                       \
            type lanes[LANES];                                                           \
            STORE_UNALIGNED(values, lanes);                                              \
            for (int lane = 0; x + lane < shape.x; ++lane) target[lane] = lanes[lane];   \
        } else if (shape.x % LANES == 0) {                                               \
            *(global VECTOR(type)*)target = values;                                      \
        } else {                                                                         \
            STORE_UNALIGNED(values, target);                                             \
        }                                                                                \
    }

UNPADDED_STORE(store_texels, OUTPUT)
UNPADDED_STORE(store_coverage, uchar)

kernel void pack_texels(global const VECTOR(INPUT)* input, Shape shape, long vectors, int bias, global OUTPUT* texels) {
    FOR_EACH (i, vectors) {
        store_texels(CONVERT(OUTPUT)(input[i]) + (OUTPUT)bias, shape, i, texels);
    }
}

// `shown` has an entry for each label up to 255, and one for all above.
kernel void mark_shown(global const VECTOR(INPUT)* input, long vectors, global const uchar* restrict shown,
                       global VECTOR(uchar)* sharp) {
    FOR_EACH (i, vectors) {
        uint labels[LANES];
        uchar marks[LANES];
        STORE_UNALIGNED(min(CONVERT(uint)(CONVERT(OUTPUT)(input[i])), (VECTOR(uint))256), labels);
        UNROLL for (int lane = 0; lane < LANES; ++lane) marks[lane] = shown[labels[lane]];
        sharp[i] = LOAD_UNALIGNED(marks);
    }
}

// Smoothing must not move a voxel to the other side of the surface, or thin structures would vanish.
kernel void pack_coverage(global const VECTOR(uchar)* sharp, global const VECTOR(uchar)* smooth, Shape shape,
                          long vectors, global uchar* texels) {
    FOR_EACH (i, vectors) {
        const VECTOR(uchar) coverage = smooth[i];
        // Where smoothing leaves little of a structure, its coverage is raised so that slices do not miss it.
        const VECTOR(uchar) inside = max(coverage, (VECTOR(uchar))235 - min(coverage, (VECTOR(uchar))100));
        store_coverage(sharp[i] != (uchar)0 ? inside : min(coverage, (VECTOR(uchar))120), shape, i, texels);
    }
}
