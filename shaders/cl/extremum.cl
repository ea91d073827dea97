// The arithmetic of a running maximum or minimum, for the separable launcher. Repeating the nearest voxel past an
// edge changes no extremum, so voxels outside the volume take no part.

#if MAXIMUM
#define NEUTRAL BETWEEN_LOWEST
#else
#define NEUTRAL BETWEEN_HIGHEST
#endif

INLINE Lanes best(Lanes a, Lanes b) {
    return MAXIMUM ? max(a, b) : min(a, b);
}

INLINE Lanes admit(Lanes values) {
#if BETWEEN_IS_FLOAT
    return values == values ? values : (Lanes)NEUTRAL;
#else
    return values;
#endif
}

#if GPU_STYLE

INLINE Lanes filter_alone(Lanes values, constant float* taps) {
    return values;
}

INLINE void filter_narrow(Line line, constant float* taps, int radius, Lanes results[SPAN]) {
    Lanes values[SPAN + 2 * NARROW];
    UNROLL for (int i = 0; i < SPAN + 2 * NARROW; ++i) {
        if (i < SPAN + 2 * radius) values[i] = fetch(line, i - radius);
    }
    // Two neighbouring windows share all but their outer values.
    UNROLL for (int k = 0; k < SPAN; k += 2) {
        Lanes shared = values[k + 1];
        UNROLL for (int i = 2; i <= 2 * NARROW; ++i) {
            if (i <= 2 * radius) shared = best(shared, values[k + i]);
        }
        results[k] = best(values[k], shared);
        results[k + 1] = best(shared, values[k + 2 * radius + 1]);
    }
}

// All SPAN windows share a middle part. Each adds the end of the SPAN values before it, and the start of those after.
INLINE void filter_wide(Line line, constant float* taps, int radius, Lanes results[SPAN]) {
    Lanes after[SPAN];
    UNROLL for (int k = 0; k < SPAN; ++k) results[k] = fetch(line, k - radius);
    UNROLL for (int k = 0; k < SPAN; ++k) after[k] = fetch(line, k + radius);
    UNROLL for (int k = SPAN - 2; k >= 0; --k) results[k] = best(results[k], results[k + 1]);

    Lanes running = after[0];
    _Pragma("unroll 4") for (int i = SPAN - radius; i < radius; i += 2) {
        running = best(running, best(fetch(line, i), fetch(line, i + 1)));
    }
    UNROLL for (int k = 0; k < SPAN; ++k) {
        running = best(running, after[k]);
        results[k] = best(results[k], running);
    }
}

#else

// The method of van Herk, Gil and Werman: three comparisons at any radius. A window is the end of the ring's last
// round and the start of this one. The spare row holds the best of the start, and the older slots that of each end.
INLINE void filter_across_rows(Ring ring, bool full, constant float* taps, global Lanes* restrict result) {
    global Lanes* start = ring_row(ring, ring.size);
    global const Lanes* newest = ring_row(ring, ring.newest);
    global const Lanes* earlier = ring.newest == 0 ? newest : start;
    const bool round_ends = ring.newest == ring.size - 1;
    global const Lanes* end = round_ends || !full ? newest : ring_row(ring, ring.newest + 1);
    for (int i = 0; i < ring.length; ++i) {
        const Lanes so_far = best(earlier[i], newest[i]);
        result[i] = best(end[i], so_far);
        start[i] = so_far;
    }

    for (int slot = round_ends ? ring.size - 2 : 0; slot > 0; --slot) {
        global Lanes* restrict row = ring_row(ring, slot);
        global const Lanes* restrict later = ring_row(ring, slot + 1);
        for (int i = 0; i < ring.length; ++i) row[i] = best(row[i], later[i]);
    }
}

// Along a row, each pass triples the width of the windows, and the last joins three that overlap.
INLINE int prepared_width(int radius) {
    int width = 1;
    while (3 * width < 2 * radius + 1) width *= 3;
    return width;
}

INLINE void prepare_batch(Batch batch, int radius) {
    for (int width = 1; width < prepared_width(radius); width *= 3) {
        for (int row = 0; row < batch.rows; ++row) {
            global WORK* values = batch.values + row * batch.stride;
            for (int i = 0; i <= batch.length * LANES + 2 * radius - 3 * width; i += LANES) {
                const Lanes two = best(LOAD_UNALIGNED(values + i), LOAD_UNALIGNED(values + i + width));
                STORE_UNALIGNED(best(two, LOAD_UNALIGNED(values + i + 2 * width)), values + i);
            }
        }
    }
}

INLINE void filter_along_row(global const WORK* restrict values, int length, constant float* taps, int radius,
                             global Lanes* restrict result) {
    const int last = 2 * radius + 1 - prepared_width(radius);
    for (int i = 0; i < length; ++i) {
        global const WORK* window = values + i * LANES;
        result[i] =
            best(best(LOAD_UNALIGNED(window), LOAD_UNALIGNED(window + last / 2)), LOAD_UNALIGNED(window + last));
    }
}

#endif
