// Lists the pairs of labels that share a face, the lower one first.
kernel void list_contacts(global const INPUT* labels, Shape shape, global uint* words, uint mask) {
    const PairTable table = {words, mask};
    FOR_EACH_VECTOR (place, shape) {
        const uint16 own = labels_at(labels, shape, place);
        if (labelled_lanes(own) == 0) continue;
        UNROLL for (int axis = 0; axis < 3; ++axis) {
            uint16 shifted[3];
            labels_around(labels, shape, place, -(axis == 1), -(axis == 2), shifted);
            const uint16 before = shifted[axis == 0 ? 0 : 1];
            for (uint left = bits_of((own != before) & (min(own, before) != 0)); left != 0;) {
                if (has_overflowed(table)) return;
                const uint a = lane_of(own, lowest_bit(left));
                const uint b = lane_of(before, lowest_bit(left));
                claim(table, min(a, b), max(a, b));
                left &= ~bits_of((own == a) & (before == b));
            }
        }
    }
}
