// Copies a box that may extend beyond the volume. BORDER is a `Stencil::Border`: it pads with the nearest voxel, the
// lowest value, or the highest.

#if TAKES_HEIGHTS && !BETWEEN_IS_FLOAT
#define OUTSIDE ((BORDER == 1 ? BETWEEN_LOWEST : BETWEEN_HIGHEST) / 2)
#else
#define OUTSIDE (BORDER == 1 ? BETWEEN_LOWEST : BETWEEN_HIGHEST)
#endif

kernel void pad(global const INPUT* input, Shape shape, int4 first, global VECTOR(BETWEEN)* padded, Shape padded_shape,
                long vectors) {
    FOR_EACH (i, vectors) {
        const int3 place = locate(i, padded_shape.pitch / LANES, padded_shape.y);
        const int x = first.x + place.x * LANES;
        const int y = clamp(first.y + place.y, 0, shape.y - 1);
        const int z = clamp(first.z + place.z, 0, shape.z - 1);
        global const INPUT* row = input + row_start(shape, y, z);

        VECTOR(BETWEEN) values;
        if (BORDER != 0 && (y != first.y + place.y || z != first.z + place.z)) {
            values = OUTSIDE;
        } else if (x >= 0 && x + LANES <= shape.x) {
            values = CONVERT(BETWEEN)(LOAD_UNALIGNED(row + x));
        } else {
            BETWEEN lanes[LANES];
            UNROLL for (int lane = 0; lane < LANES; ++lane) {
                const int nearest = clamp(x + lane, 0, shape.x - 1);
                lanes[lane] = BORDER != 0 && nearest != x + lane ? (BETWEEN)OUTSIDE : (BETWEEN)row[nearest];
            }
            values = LOAD_UNALIGNED(lanes);
        }
#if INPUT_IS_FLOAT && BORDER != 0
        values = values == values ? values : (BETWEEN)OUTSIDE;
#endif
        padded[i] = values;
    }
}
