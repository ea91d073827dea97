// Here the labels are components that each hold one class.

kernel void note_classes(global const uint* components, global const CLASS* classes, Shape shape,
                         global uint* class_of) {
    FOR_EACH_VECTOR (place, shape) {
        uint16 own = labels_at(components, shape, place);
        if (place.y > 0) own &= as_uint16(own != labels_at(components, shape, place - (int3)(0, 1, 0)));
        global const CLASS* row = classes + row_start(shape, place.y, place.z) + place.x;
        for (uint left = labelled_lanes(own); left != 0;) {
            const Piece piece = take_piece(own, &left);
            // Stores to one word would wait for each other.
            const uint found = row[lowest_bit(piece.bits)];
            if (peek(class_of + piece.label) != found) poke(class_of + piece.label, found);
        }
    }
}

// Counts the faces that each flagged component shares with each other one, within the `owned` slices.
kernel void count_contacts(global const uint* components, Shape shape, int2 owned, global const uchar* is_flagged,
                           global uint* words, uint mask) {
    const PairTable table = {words, mask};
    FOR_EACH_VECTOR (place, shape) {
        if (place.z < owned.x || place.z >= owned.y) continue;
        const uint16 own = labels_at(components, shape, place);
        for (uint left = labelled_lanes(own); left != 0;) {
            const Piece piece = take_piece(own, &left);
            if (!is_flagged[piece.label]) continue;
            if (has_overflowed(table)) return;
            for (int face = 0; face < 6; ++face) {
                const int way = face % 2 * 2 - 1;
                uint16 shifted[3];
                labels_around(components, shape, place, face / 2 == 1 ? way : 0, face / 2 == 2 ? way : 0, shifted);
                uint16 beside = shifted[1];
                // As one nested choice, these make PoCL 6 abort while it compiles.
                if (face == 0) beside = shifted[0];
                if (face == 1) beside = shifted[2];
                beside &= as_uint16(piece.lanes & (beside != own));
                for (uint others = labelled_lanes(beside); others != 0;) {
                    const Piece other = take_piece(beside, &others);
                    atomic_add(claim(table, piece.label, other.label), popcount(other.bits));
                }
            }
        }
    }
}
