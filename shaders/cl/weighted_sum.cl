// The arithmetic of convolution, for the separable launcher. Every style adds the taps in the same order with fused
// multiply-adds where the device has them. No tap beyond the radius is touched, so NaN spreads no farther.

INLINE Lanes admit(Lanes values) {
    return values;
}

#if GPU_STYLE

INLINE void filter_span(Line line, constant float* taps, int radius, Lanes results[SPAN]) {
    Lanes window[2 * SPAN];
    UNROLL for (int k = 0; k < SPAN; ++k) window[SPAN + k] = fetch(line, k - radius);
    UNROLL for (int k = 0; k < SPAN; ++k) results[k] = taps[0] * window[SPAN + k];

    // The window slides by SPAN taps at a time, so that its indices are constants and its loads overlap.
    for (int done = 0; done < 2 * radius; done += SPAN) {
        UNROLL for (int k = 0; k < SPAN; ++k) {
            window[k] = window[SPAN + k];
            window[SPAN + k] = fetch(line, done + SPAN + k - radius);
        }
        UNROLL for (int tap = 1; tap <= SPAN; ++tap) {
            if (tap % 2 == 1 && done + tap > 2 * radius) break;
            const float weight = taps[done + tap];
            UNROLL for (int k = 0; k < SPAN; ++k) results[k] += weight * window[tap + k];
        }
    }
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
            UNROLL for (int k = 0; k < AT_ONCE; ++k) sums[k] += taps[tap] * values[k];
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
                sums[k] += taps[tap] * LOAD_UNALIGNED(values + (i + k) * LANES + tap);
            }
        }
        UNROLL for (int k = 0; k < AT_ONCE; ++k) result[i + k] = sums[k];
    }
}

#endif
