// The arithmetic of a running maximum or minimum, for the separable launcher. Repeating the nearest voxel beyond an
// edge does not change an extremum, so it is equivalent to ignoring voxels outside the volume.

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

INLINE Lanes filter_alone(Lanes values, constant float* taps) {
    return values;
}

INLINE Lanes filter_three(Lanes before, Lanes own, Lanes after, constant float* taps) {
    return best(best(before, own), after);
}

#if GPU_STYLE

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

// All SPAN windows share a middle part. Each adds a suffix of the SPAN values before it, and a prefix of those after.
INLINE void read_ends(Line line, int radius, Lanes before[SPAN], Lanes after[SPAN]) {
    UNROLL for (int k = 0; k < SPAN; ++k) before[k] = fetch(line, k - radius);
    UNROLL for (int k = 0; k < SPAN; ++k) after[k] = fetch(line, k + radius);
    UNROLL for (int k = SPAN - 2; k >= 0; --k) before[k] = best(before[k], before[k + 1]);
    UNROLL for (int k = 1; k < SPAN; ++k) after[k] = best(after[k], after[k - 1]);
}

// Adds the values from `first` up to `end`, whose number is even, to `middle`.
INLINE Lanes read_middle(Line line, int first, int end, Lanes middle) {
    _Pragma("unroll 4") for (int i = first; i < end; i += 2) {
        middle = best(middle, best(fetch(line, i), fetch(line, i + 1)));
    }
    return middle;
}

INLINE void filter_wide(Line line, constant float* taps, int radius, Lanes results[SPAN]) {
    Lanes after[SPAN];
    read_ends(line, radius, results, after);
    const Lanes middle = read_middle(line, SPAN - radius, radius, after[0]);
    UNROLL for (int k = 0; k < SPAN; ++k) results[k] = best(results[k], best(middle, after[k]));
}

// The same for long windows. The middle is assembled from the ends that other work-items on the line have read, so the
// number of loads does not grow with the radius. This work-item is number `place` of `places` on the line, and the next
// one is `step` further on in the group. All work-items of the group must call this.
INLINE void filter_long(Line line, int radius, int place, int places, int step, local Lanes* shared,
                        Lanes results[SPAN]) {
    const int spans = 2 * radius / SPAN - 1;
    const int later = min(spans, places - 1 - place);
    // Fewer would do, but finding how few takes a minimum of three values, which NVIDIA's driver 580 gets wrong.
    const int earlier = min(spans, place);
    Lanes after[SPAN] = {0};
    Lanes middle = 0;
    if (radius > NARROW) {
        read_ends(line, radius, results, after);
        middle = read_middle(line, (later + 1) * SPAN - radius, radius - earlier * SPAN, after[0]);
    } else {
        filter_span(line, 0, radius, results);
    }
    // The line itself may lie in the shared memory, and the results may overwrite the input.
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    local Lanes* befores = shared + get_local_id(0);
    local Lanes* afters = befores + GROUP_SIZE;
    *befores = results[0];
    *afters = after[SPAN - 1];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (radius <= NARROW) return;

    for (int i = 1; i <= later; ++i) middle = best(middle, befores[i * step]);
    for (int i = 1; i <= earlier; ++i) middle = best(middle, afters[-i * step]);
    UNROLL for (int k = 0; k < SPAN; ++k) results[k] = best(results[k], best(middle, after[k]));
}

// Filters lines of `length` vectors, grouped in sheets of `across` lines: a single sheet along z, or one for each slice
// along y.
kernel void filter_long_lines(global const VECTOR(INPUT)* restrict input, global VECTOR(OUTPUT)* restrict output,
                              int across, int length, int radius) {
    local Lanes shared[2 * GROUP_SIZE];
    const int places = GROUP_SIZE / LONG_COLUMNS;
    const int3 group =
        locate(OWN_GROUP, (length + places * SPAN - 1) / (places * SPAN), (across + LONG_COLUMNS - 1) / LONG_COLUMNS);
    const int place = get_local_id(0) / LONG_COLUMNS;
    const int column = group.y * LONG_COLUMNS + get_local_id(0) % LONG_COLUMNS;
    const long origin = (long)group.z * across * length + min(column, across - 1);
    const Line line = {.volume = input + origin,
                       .stride = across * LANES * INPUT_BYTES,
                       .start = (group.x * places + place) * SPAN,
                       .last = length - 1};
    Lanes results[SPAN];
    filter_long(line, radius, place, places, LONG_COLUMNS, shared, results);
    UNROLL for (int k = 0; k < SPAN; ++k) {
        if (column < across && line.start + k < length) {
            output[origin + (long)(line.start + k) * across] = to_output(results[k]);
        }
    }
}

// The input and output may be the same block if a tile spans whole rows.
kernel void filter_long_rows(global const VECTOR(INPUT)* input, global OUTPUT* output, Shape shape, int radius,
                             Tiling tiling) {
    local Lanes values[GROUP_SIZE * SPAN];
    const Tile tile = own_tile(tiling, shape, values);
    fill_tile(tile, input, (Fusion){0}, 0, 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    Lanes results[SPAN];
    const int places = tiling.width / SPAN;
    filter_long(own_rows(tile), radius, get_local_id(0) % places, places, 1, values, results);
    if (has_rows(tile)) store_rows(tile, results, output, 0, 0, (Ending){0});
}

#else

// The van Herk/Gil-Werman algorithm: three comparisons per voxel at any radius. A window is a suffix of the ring
// buffer's previous round and a prefix of the current one. The spare row holds the extremum of the prefix, and the
// older slots hold that of each suffix.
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
