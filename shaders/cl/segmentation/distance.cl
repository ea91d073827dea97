// The exact Euclidean distance transform, in one pass for each axis. Along x, the nearest zero is found in a bit mask.
// Along y and z, a work-item computes SPAN results on LANES lines, and searches outward through spans of candidates
// until the distance along the line alone exceeds the best result. It skips a span whose minimum cannot win. Nearly all
// work is thus multiply-adds on whole vectors, and with isotropic spacing all sums are integers.

#define SPAN 8

kernel void pack_zeros(global const INPUT* input, Shape shape, int words_per_row, long words, global uint* bits) {
    FOR_EACH (i, words) {
        const uint row = (uint)i / words_per_row;
        const int x = ((uint)i - row * words_per_row) * 32;
        PACK_WORD(zeros, INPUT, input + (long)row * shape.pitch, x, shape.x, ~IS_SET(values))
        bits[i] = zeros;
    }
}

INLINE int spans_in(int length) {
    return (length + SPAN - 1) / SPAN;
}

// Also stores the minimum of each span along y.
kernel void measure_rows(global const uint* restrict bits, int words_per_row, Shape shape, long items,
                         global Lanes* restrict squares, global Lanes* restrict least) {
    const int across = shape.pitch / LANES;
    FOR_EACH (i, items) {
        const int3 place = locate(i, across, spans_in(shape.y));
        Lanes lowest = INFINITY;
        for (int y = place.y * SPAN; y < min(place.y * SPAN + SPAN, shape.y); ++y) {
            const long row = (long)place.z * shape.y + y;
            const Lanes way = distance_along_row(bits + row * words_per_row, words_per_row, place.x * LANES);
            const Lanes found = way * way;
            squares[row * across + place.x] = found;
            lowest = lower(lowest, found);
        }
        least[i] = lowest;
    }
}

// Here and below, `shape.y` is the length of the lines.
kernel void note_least(global const Lanes* restrict squares, Shape shape, long items, global Lanes* restrict least) {
    const int across = shape.pitch / LANES;
    FOR_EACH (i, items) {
        const int3 place = locate(i, across, spans_in(shape.y));
        global const Lanes* line = squares + (long)place.z * shape.y * across + place.x;
        Lanes lowest = INFINITY;
        UNROLL for (int k = 0; k < SPAN; ++k) lowest =
            lower(lowest, line[min(place.y * SPAN + k, shape.y - 1) * (long)across]);
        least[i] = lowest;
    }
}

// Tries the candidates that are `away` spans from this work-item's own span.
INLINE void try_span(global const Lanes* line, int across, int length, int own, int away, float weight,
                     Lanes best[SPAN]) {
    float ways[2 * SPAN - 1];
    UNROLL for (int n = 0; n < 2 * SPAN - 1; ++n) {
        const float steps = away * SPAN + n - (SPAN - 1);
        ways[n] = steps * steps * weight;
    }
    UNROLL for (int j = 0; j < SPAN; ++j) {
        // Beyond the end, the last value is repeated at a greater distance, so it cannot win.
        const Lanes value = line[min((own + away) * SPAN + j, length - 1) * (long)across];
        UNROLL for (int k = 0; k < SPAN; ++k) best[k] = lower(best[k], value + ways[j - k + SPAN - 1]);
    }
}

// Lanes past the end of a row count as done.
INLINE Lanes worst_of(const Lanes best[SPAN], VECTOR(int) is_within) {
    Lanes worst = best[0];
    UNROLL for (int k = 1; k < SPAN; ++k) worst = best[k] > worst ? best[k] : worst;
    return is_within ? worst : (Lanes)0;
}

// `weight` is the square of the spacing along the lines. The result has y and z swapped, so that the next pass also
// finds its lines in one slice. In the last pass `unit` is not 0, and the result is the square root times `unit`.
kernel void measure_lines(global const Lanes* restrict squares, global const Lanes* restrict least, Shape shape,
                          long items, float weight, float unit, global Lanes* restrict results) {
    const int across = shape.pitch / LANES;
    const int spans = spans_in(shape.y);
    FOR_EACH (i, items) {
        const int3 place = locate(i, across, spans);
        const int own = place.y;
        const VECTOR(int) is_within = place.x * LANES + LANE_INDICES < shape.x;
        global const Lanes* line = squares + (long)place.z * shape.y * across + place.x;
        Lanes best[SPAN];
        UNROLL for (int k = 0; k < SPAN; ++k) best[k] = INFINITY;
        try_span(line, across, shape.y, own, 0, weight, best);
        Lanes worst = worst_of(best, is_within);
        for (int turn = 2; turn / 2 <= max(own, spans - 1 - own); ++turn) {
            const int away = turn % 2 == 0 ? turn / 2 : -(turn / 2);
            const float gap = (turn / 2 - 1) * SPAN + 1;
            const float way = gap * gap * weight;
            if (!any_lane(worst > way)) break;
            if (own + away < 0 || own + away >= spans || !any_lane(worst > least[i + (long)away * across] + way))
                continue;
            try_span(line, across, shape.y, own, away, weight, best);
            worst = worst_of(best, is_within);
        }
        UNROLL for (int k = 0; k < SPAN; ++k) {
            if (own * SPAN + k >= shape.y) break;
            results[((long)(own * SPAN + k) * shape.z + place.z) * across + place.x] =
                unit != 0 ? sqrt(best[k]) * unit : best[k];
        }
    }
}
