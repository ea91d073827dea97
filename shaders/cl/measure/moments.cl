// Accumulates the moments of each label. All sums are integers, so the result does not depend on the order of the work.
// Groups add to several copies of the table: on a GPU to reduce contention, and on a CPU to avoid it entirely.

// The `MomentsOf` of moments.hpp, with its fields grouped by how they accumulate.
#define WIDE 12
#define COUNTS 16
#define MAXIMA 8
typedef struct {
    ulong wide[WIDE];
    uint counts[COUNTS];
    uint maxima[MAXIMA];
} Moments;

#define ADD_MOMENTS(total, part)                                                  \
    UNROLL for (int n = 0; n < WIDE; ++n)(total).wide[n] += (part).wide[n];       \
    UNROLL for (int n = 0; n < COUNTS; ++n)(total).counts[n] += (part).counts[n]; \
    UNROLL for (int n = 0; n < MAXIMA; ++n)(total).maxima[n] = max((total).maxima[n], (part).maxima[n]);

// Not every device has 64-bit atomics.
INLINE void add_wide(global uint* halves, ulong amount) {
    const uint low = amount;
    const uint high = (amount >> 32) + (low != 0 && atomic_add(halves, low) + low < low);
    if (high != 0) atomic_add(halves + 1, high);
}

INLINE void deliver(global Moments* target, const Moments* part) {
    UNROLL for (int n = 0; n < WIDE; ++n) add_wide((global uint*)(target->wide + n), part->wide[n]);
    UNROLL for (int n = 0; n < COUNTS; ++n) {
        if (part->counts[n] != 0) atomic_add(target->counts + n, part->counts[n]);
    }
    UNROLL for (int n = 0; n < MAXIMA; ++n) {
        if (peek(target->maxima + n) < part->maxima[n]) atomic_max(target->maxima + n, part->maxima[n]);
    }
}

#define FOLD(name, type, join)                                \
    INLINE type name(JOIN(type, 16) lanes) {                  \
        const JOIN(type, 8) eight = join(lanes.lo, lanes.hi); \
        const JOIN(type, 4) four = join(eight.lo, eight.hi);  \
        const JOIN(type, 2) two = join(four.lo, four.hi);     \
        return join(two.x, two.y);                            \
    }
#define PLUS(a, b) ((a) + (b))
#define HIGHER(a, b) ((a) > (b) ? (a) : (b))
FOLD(sum_of, uint, PLUS)

FOLD(highest_of, uint, HIGHER)

// For each of the 13 preceding neighbours, the lanes in which it has the same label as the voxel.
INLINE void compare_neighbours(global const INPUT* labels, Shape shape, int3 place, uint16 own, uint same[13]) {
    UNROLL for (int line = 0; line < 5; ++line) {
        uint16 shifted[3];
        labels_around(labels, shape, place, line % 3 - 1, line / 3 - 1, shifted);
        UNROLL for (int n = 0; n < 3; ++n) {
            if (3 * line + n < 13) same[3 * line + n] = bits_of(shifted[n] == own);
        }
    }
}

INLINE void measure_shape(Moments* record, uint bits, const uint same[13], int3 place) {
    // The sums of the lane indices and of their squares, one binary digit at a time.
    const uint has_digit[4] = {0xAAAA, 0xCCCC, 0xF0F0, 0xFF00};
    uint lanes = 0;
    uint squares = 0;
    UNROLL for (int i = 0; i < 4; ++i) {
        lanes += popcount(bits & has_digit[i]) << i;
        UNROLL for (int j = 0; j <= i; ++j) squares += popcount(bits & has_digit[i] & has_digit[j])
                                                       << (i + j + (j < i));
    }
    const ulong n = popcount(bits);
    const ulong x = n * place.x + lanes;
    const ulong y = n * place.y;
    const ulong z = n * place.z;
    const ulong moments[9] = {
        x, y, z, (x + lanes) * place.x + squares, y * place.y, z * place.z, x * place.y, x * place.z, y * place.z};
    const int ends[6] = {~(place.x + lowest_bit(bits)), ~place.y, ~place.z,
                         place.x + 31 - (int)clz(bits), place.y,  place.z};
    UNROLL for (int i = 0; i < 9; ++i) record->wide[i] = moments[i];
    UNROLL for (int i = 0; i < 13; ++i) record->counts[i] = popcount(bits & same[i]);
    UNROLL for (int i = 0; i < 6; ++i) record->maxima[i] = ends[i];
    record->counts[13] = n;
}

#if HAS_VALUES
// Unsigned keys that sort in the same order as the values.
INLINE uint16 keys_of(VECTOR(VALUE) values) {
#if VALUE_IS_FLOAT
    return as_uint16(as_int16(values) ^ (as_int16(values) >> 31 | INT_MIN));
#else
    return convert_uint16(values) - (uint)VALUE_LOWEST;
#endif
}

// Wide values are quantised to 2^24 steps across their own label's range, which an earlier launch has found.
INLINE uint16 steps_of(VECTOR(VALUE) values, global const uint2* scales, uint row) {
#if VALUE_IS_FLOAT
    const float2 scale = as_float2(scales[row]);
    return convert_uint16(rint(clamp(values * scale.y - scale.x, (float16)0, (float16)0x1p24f)));
#elif VALUE_BYTES == 4
    return (keys_of(values) - scales[row].x) >> scales[row].y;
#else
    return keys_of(values);
#endif
}

INLINE void measure_values(Moments* record, Piece piece, VECTOR(VALUE) values, global const uint2* scales, uint row) {
#if VALUE_IS_FLOAT
    const uint16 counts = as_uint16(piece.lanes & (fabs(values) < INFINITY));
#else
    const uint16 counts = as_uint16(piece.lanes);
#endif
    record->maxima[6] = highest_of(~keys_of(values) & counts);
    record->maxima[7] = highest_of(keys_of(values) & counts);
    record->counts[14] = popcount(VALUE_IS_FLOAT ? bits_of(as_int16(counts)) : piece.bits);
    if (RANGES_ONLY) return;
    const uint16 steps = steps_of(values, scales, row) & counts;
    // Even and odd lanes are squared separately in 64-bit lanes, which matches a CPU's vector multiplication.
    const ulong8 even = as_ulong8(steps) & 0xFFFFFFFFul;
    const ulong8 odd = as_ulong8(steps) >> 32;
    const ulong8 pairs = even * even + odd * odd;
    const ulong4 four = pairs.lo + pairs.hi;
    const ulong squares = four.x + four.y + four.z + four.w;
    record->wide[9] = sum_of(steps);
    record->wide[10] = squares & 0xFFFFFF;
    record->wide[11] = squares >> 24;
}
#endif

// The block begins at `first_slice` of the grid, and its first `skipped` slices only serve as neighbours.
kernel void sum_moments(global const INPUT* labels, global const VALUE* values, Shape shape, int first_slice,
                        int skipped, global const int4* region, global uint* words, uint mask,
                        global const uint2* scales, global Moments* totals, long count, int copies) {
    const PairTable rows_of_labels = {words, mask};
    totals += get_group_id(0) % copies * count;
    uint label = 0;
    uint own_row = 0;
    Moments gathered = {0};
    FOR_EACH_VECTOR (place, shape) {
        const uint16 own = labels_at(labels, shape, place);
        uint left = labelled_lanes(own);
        if (left == 0 || place.z < skipped) continue;
        uint same[13];
        // The hardware prefetcher cannot predict which values are needed, but the next rows resemble this one.
        if (HAS_VALUES) PREFETCH(values + row_start(shape, place.y + 3, place.z) + place.x);
        if (!RANGES_ONLY) compare_neighbours(labels, shape, place, own, same);
        while (left != 0) {
            const Piece piece = take_piece(own, &left);
            if (piece.label != label) {
                if (GPU_STYLE && label != 0) deliver(totals + own_row, &gathered);
                label = piece.label;
                own_row = value_of(rows_of_labels, label, 1);
                gathered = (Moments){0};
            }
            Moments part = {0};
            if (!RANGES_ONLY) measure_shape(&part, piece.bits, same, place + (int3)(0, 0, first_slice));
            part.counts[15] = touches_border(piece, region, place);
#if HAS_VALUES
            measure_values(&part, piece,
                           *(global const VECTOR(VALUE)*)(values + row_start(shape, place.y, place.z) + place.x),
                           scales, own_row);
#endif
#if GPU_STYLE
            ADD_MOMENTS(gathered, part)
#else
            ADD_MOMENTS(totals[own_row], part)
#endif
        }
    }
    if (GPU_STYLE && label != 0) deliver(totals + own_row, &gathered);
}

kernel void join_copies(global Moments* totals, long count, int copies) {
    FOR_EACH (i, count) {
        for (int copy = 1; copy < copies; ++copy) {
            ADD_MOMENTS(totals[i], totals[copy * count + i])
        }
    }
}
