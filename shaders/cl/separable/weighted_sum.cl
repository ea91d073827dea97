// The arithmetic of convolution, for the separable launcher. Every style adds the taps in the same order with fused
// multiply-adds. No tap beyond the radius is touched, so NaN spreads no farther.

INLINE Lanes admit(Lanes values) {
    return values;
}

INLINE Lanes filter_alone(Lanes values, constant float* taps) {
    return taps[0] * values;
}

INLINE Lanes filter_three(Lanes before, Lanes own, Lanes after, constant float* taps) {
    return multiply_add(taps[2], after, multiply_add(taps[1], own, multiply_add(taps[0], before, (Lanes)0)));
}

#if GPU_STYLE

// Adds the values at `index`, counted from the first input of any result, to the results `first` to `last`.
INLINE void spread(Lanes values, int index, int first, int last, constant float* taps, Lanes results[SPAN]) {
    UNROLL for (int k = 0; k < SPAN; ++k) {
        if (k >= first && k <= last) results[k] = multiply_add(taps[index - k], values, results[k]);
    }
}

INLINE void filter_narrow(Line line, constant float* taps, int radius, Lanes results[SPAN]) {
    UNROLL for (int k = 0; k < SPAN; ++k) results[k] = 0;
    UNROLL for (int i = 0; i < SPAN + 2 * NARROW; ++i) {
        if (i < SPAN + 2 * radius) spread(fetch(line, i - radius), i, i - 2 * radius, i, taps, results);
    }
}

// The first and last SPAN values contribute to only some of the results, and those in between to all of them.
INLINE void filter_wide(Line line, constant float* taps, int radius, Lanes results[SPAN]) {
    UNROLL for (int k = 0; k < SPAN; ++k) results[k] = 0;
    UNROLL for (int i = 0; i < SPAN; ++i) spread(fetch(line, i - radius), i, 0, i, taps, results);
    _Pragma("unroll 4") for (int i = SPAN; i < 2 * radius; i += 2) {
        spread(fetch(line, i - radius), i, 0, SPAN, taps, results);
        spread(fetch(line, i + 1 - radius), i + 1, 0, SPAN, taps, results);
    }
    UNROLL for (int i = 0; i < SPAN; ++i) spread(fetch(line, radius + i), 2 * radius + i, i, SPAN, taps, results);
}

#else

// Four sums at a time hide the latency of each.
#define AT_ONCE 4

INLINE void filter_across_rows(Ring ring, bool full, constant float* taps, global Lanes* restrict result) {
    if (!full) return;
    for (int i = 0; i < ring.length; i += AT_ONCE) {
        Lanes sums[AT_ONCE] = {0};
        int slot = ring.newest;
        for (int tap = 0; tap < ring.size; ++tap) {
            slot = slot + 1 == ring.size ? 0 : slot + 1;
            global const Lanes* values = ring_row(ring, slot) + i;
            UNROLL for (int k = 0; k < AT_ONCE; ++k) sums[k] = multiply_add(taps[tap], values[k], sums[k]);
        }
        UNROLL for (int k = 0; k < AT_ONCE; ++k) result[i + k] = sums[k];
    }
}

INLINE void prepare_batch(Batch batch, int radius) {}

INLINE void filter_along_row(global const float* restrict values, int length, constant float* taps, int radius,
                             global Lanes* restrict result) {
    for (int i = 0; i < length; i += AT_ONCE) {
        Lanes sums[AT_ONCE] = {0};
        for (int tap = 0; tap <= 2 * radius; ++tap) {
            UNROLL for (int k = 0; k < AT_ONCE; ++k) {
                sums[k] = multiply_add(taps[tap], LOAD_UNALIGNED(values + (i + k) * LANES + tap), sums[k]);
            }
        }
        UNROLL for (int k = 0; k < AT_ONCE; ++k) result[i + k] = sums[k];
    }
}

#endif
