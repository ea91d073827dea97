// Lists the voxels that may be vertices of their label's convex hull. A voxel between two neighbours with the same
// label cannot be one.
kernel void list_outline(global const INPUT* labels, Shape shape, global uint* words, uint mask, global uint* count,
                         uint room, global uint4* points) {
    const PairTable rows_of_labels = {words, mask};
    FOR_EACH_VECTOR (place, shape) {
        const uint16 own = labels_at(labels, shape, place);
        int16 is_corner = own != 0;
        for (int line = 4; line >= 0 && any_lane(is_corner); --line) {
            uint16 before[3], after[3];
            labels_around(labels, shape, place, line % 3 - 1, line / 3 - 1, before);
            labels_around(labels, shape, place, 1 - line % 3, 1 - line / 3, after);
            // Only 13 neighbours precede the voxel. With a branch here, PoCL 6 aborts while it compiles.
            UNROLL for (int n = 0; n < 3; ++n) {
                is_corner &= (before[n] != own) | (after[2 - n] != own) | -(3 * line + n >= 13);
            }
        }
        uint left = labelled_lanes(as_uint16(is_corner));
        if (left == 0) continue;
        for (uint at = atomic_add(count, popcount(left)); left != 0 && at < room; left &= left - 1, ++at) {
            const int lane = lowest_bit(left);
            points[at] = (uint4)(place.x + lane, place.y, place.z, value_of(rows_of_labels, lane_of(own, lane), 1));
        }
    }
}
