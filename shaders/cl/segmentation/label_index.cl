// The key of a label in the `PairTable` is the pair (label, 1).

typedef struct {
    uint label, voxels;
    bool touches;
} Tally;

INLINE void report(PairTable table, Tally tally) {
    if (tally.label == 0) return;
    global uint* words = claim(table, tally.label, 1);
    atomic_add(words, tally.voxels);
    if (tally.touches && peek(words + 1) == 0) poke(words + 1, 1);
}

// It keeps the two latest labels in registers. Where two large ones interlock, their atomics would wait for each other.
kernel void count_labels(global const INPUT* labels, Shape shape, global const int4* region, global uint* words,
                         uint mask) {
    const PairTable table = {words, mask};
    Tally latest = {0};
    Tally earlier = {0};
    FOR_EACH_VECTOR (place, shape) {
        const uint16 own = labels_at(labels, shape, place);
        for (uint left = labelled_lanes(own); left != 0;) {
            const Piece piece = take_piece(own, &left);
            if (piece.label != latest.label) {
                Tally next = earlier;
                if (piece.label != earlier.label) {
                    if (has_overflowed(table)) return;
                    report(table, earlier);
                    next = (Tally){piece.label, 0, false};
                }
                earlier = latest;
                latest = next;
            }
            latest.voxels += popcount(piece.bits);
            latest.touches |= touches_border(piece, region, place);
        }
    }
    report(table, latest);
    report(table, earlier);
}

// Only finds which labels occur. A label that also occurs in the previous row was already recorded there.
kernel void list_labels(global const INPUT* labels, Shape shape, global const int4* region, global uint* words,
                        uint mask) {
    const PairTable table = {words, mask};
    FOR_EACH_VECTOR (place, shape) {
        uint16 own = labels_at(labels, shape, place);
        if (place.y > 0) own &= as_uint16(own != labels_at(labels, shape, place - (int3)(0, 1, 0)));
        for (uint left = labelled_lanes(own); left != 0;) {
            if (has_overflowed(table)) return;
            claim(table, take_piece(own, &left).label, 1);
        }
    }
}

#ifdef OUTPUT
kernel void replace_labels(global const INPUT* labels, Shape shape, global uint* words, uint mask,
                           global OUTPUT* output) {
    const PairTable table = {words, mask};
    FOR_EACH_VECTOR (place, shape) {
        const uint16 own = labels_at(labels, shape, place);
        uint16 replaced = 0;
        for (uint left = labelled_lanes(own); left != 0;) {
            const Piece piece = take_piece(own, &left);
            replaced |= as_uint16(piece.lanes) & value_of(table, piece.label, 1);
        }
        *(global VECTOR(OUTPUT)*)(output + row_start(shape, place.y, place.z) + place.x) = CONVERT(OUTPUT)(replaced);
    }
}
#endif
