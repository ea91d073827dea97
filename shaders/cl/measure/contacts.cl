INLINE bool is_among(global const uint* rising, uint count, uint label) {
    for (; count > 1; count -= count / 2) rising += rising[count / 2] <= label ? count / 2 : 0;
    return *rising == label;
}

// Lists the pairs of labels that share a face, the lower one first. If there is a `group`, it lists only those with one
// label in it, and that one second.
kernel void list_contacts(global const INPUT* labels, Shape shape, global const uint* group, uint group_size,
                          global uint* words, uint mask) {
    const PairTable table = {words, mask};
    // A contact has many faces, and the table is slow to reach.
    uint2 last = 0;
    FOR_EACH_VECTOR (place, shape) {
        const uint16 own = labels_at(labels, shape, place);
        if (labelled_lanes(own) == 0) continue;
        UNROLL for (int axis = 0; axis < 3; ++axis) {
            uint16 shifted[3];
            labels_around(labels, shape, place, -(axis == 1), -(axis == 2), shifted);
            const uint16 before = shifted[axis == 0 ? 0 : 1];
            for (uint left = bits_of((own != before) & (min(own, before) != 0)); left != 0;) {
                const uint a = lane_of(own, lowest_bit(left));
                const uint b = lane_of(before, lowest_bit(left));
                left &= ~bits_of((own == a) & (before == b));
                if (last.x == min(a, b) && last.y == max(a, b)) continue;
                if (has_overflowed(table)) return;
                last = (uint2)(min(a, b), max(a, b));
                const bool has_first = group_size > 0 && is_among(group, group_size, last.x);
                if (group_size > 0 && has_first == is_among(group, group_size, last.y)) continue;
                claim(table, has_first ? last.y : last.x, has_first ? last.x : last.y);
            }
        }
    }
}
