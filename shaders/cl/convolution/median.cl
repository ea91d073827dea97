// Median filter over a box. NaN counts as +infinity.

INLINE Lanes values_at(Tile tile, int x, int y, int z) {
    const Lanes values = LOAD_UNALIGNED(tile.corner + z * tile.slice + (y * tile.row + x));
#if BETWEEN_IS_FLOAT
    return values == values ? values : INFINITY;
#else
    return values;
#endif
}

#if BY_NETWORK

// For radii of 0 and 1. Along an axis of radius 0 each value is used three times, which does not change the median.

INLINE void order(Lanes* low, Lanes* high) {
    const Lanes lower = min(*low, *high);
    *high = max(*low, *high);
    *low = lower;
}

INLINE void order_three(Lanes* values, int step) {
    order(values, values + step);
    order(values + step, values + 2 * step);
    order(values, values + step);
}

// Moves the lowest of values[first..last] to the front and the highest to the back.
INLINE void part_ends(Lanes* values, int first, int last) {
    const int pairs = (last - first + 1) / 2;
    UNROLL for (int i = 0; i < 6; ++i) {
        if (i < pairs) order(values + first + i, values + last - i);
    }
    UNROLL for (int i = 1; i < 6; ++i) {
        if (first + i <= last - pairs) order(values + first, values + first + i);
        if (last - i >= first + pairs) order(values + last - i, values + last);
    }
}

// Once a cube is sorted along all three axes, a corner and its three neighbours have more than half of the values on
// one side of them. That leaves 19, and of any 11 of those, neither the lowest nor the highest can be the median.
INLINE Lanes median_of_sorted_cube(const Lanes cube[27]) {
    Lanes kept[19];
    int count = 0;
    UNROLL for (int i = 0; i < 27; ++i) {
        const int rank = i % 3 + i / 3 % 3 + i / 9;
        if (rank > 1 && rank < 5) kept[count++] = cube[i];
    }
    UNROLL for (int first = 0; first < 8; ++first) {
        part_ends(kept, first, 10);
        kept[10] = kept[11 + first];
    }
    order_three(kept + 8, 1);
    return kept[9];
}

kernel void stencil(STENCIL_PARAMETERS) {
    const Tile tile = OWN_TILE;
    FOR_EACH_COLUMN(x, tile.width) {
        Lanes cube[27];
        UNROLL for (int i = 0; i < 27; ++i) cube[i] =
            values_at(tile, x + i % 3 * halo.x, i / 3 % 3 * halo.y, i / 9 * halo.z);
        UNROLL for (int i = 0; i < 9; ++i) order_three(cube + i, 9);
        UNROLL for (int i = 0; i < 9; ++i) order_three(cube + i / 3 * 9 + i % 3, 3);
        UNROLL for (int i = 0; i < 9; ++i) order_three(cube + 3 * i, 1);
        store_result(tile, x, 0, median_of_sorted_cube(cube));
    }
}

#else

// For any radius, radix selection finds the median bit by bit: a bit stays set if at most half of the values lie below
// the result.

typedef VECTOR(uint) Key;

// Keys count up from the type's lowest value.
INLINE Lanes value_of(Key key) {
#if BETWEEN_IS_FLOAT
    const Key clamped = max(key, (Key)0x007fffff);  // lower keys are NaN
    return JOIN(as_float, LANES)(clamped >= 0x80000000u ? clamped ^ 0x80000000u : ~clamped);
#else
    return CONVERT(BETWEEN)(key + (uint)BETWEEN_LOWEST);
#endif
}

kernel void stencil(STENCIL_PARAMETERS) {
    const Tile tile = OWN_TILE;
    const int middle = (2 * halo.x + 1) * (2 * halo.y + 1) * (2 * halo.z + 1) / 2;
    FOR_EACH_COLUMN(x, tile.width) {
        Key key = 0;
        for (uint bit = 1u << (8 * BETWEEN_BYTES - 1); bit != 0; bit >>= 1) {
            const Lanes candidate = value_of(key | bit);
            VECTOR(int) not_below = 0;
            for (int z = 0; z <= 2 * halo.z; ++z) {
                for (int y = 0; y <= 2 * halo.y; ++y) {
                    VECTOR(BETWEEN_TRUTH) in_row = 0;
                    for (int i = 0; i <= 2 * halo.x; ++i) in_row += values_at(tile, x + i, y, z) >= candidate;
                    not_below -= CONVERT(int)(in_row);  // true is -1
                }
            }
            key = not_below > middle ? key | bit : key;
        }
        store_result(tile, x, 0, value_of(key));
    }
}

#endif
