// Background becomes 1, or 2 on the border, and foreground 0. `whole` holds the begin and end of the grid's slices.
kernel void mark_background(global const VECTOR(INPUT)* input, global VECTOR(uchar)* marks, Shape shape, int2 whole,
                            long vectors) {
    FOR_EACH (i, vectors) {
        const int3 place = locate(i, shape.pitch / LANES, shape.y);
        const VECTOR(int) x = place.x * LANES + LANE_INDICES;
        // An axis of length 1 has no border, but a volume of a single voxel is not a hole either.
        const bool has_ends = shape.x > 1 || (shape.y == 1 && whole.y - whole.x == 1);
        const bool is_outer_row = (shape.y > 1 && (place.y == 0 || place.y == shape.y - 1)) ||
                                  (whole.y - whole.x > 1 && (place.z == whole.x || place.z == whole.y - 1));
        const VECTOR(uchar) on_border =
            (CONVERT(uchar)((x == 0) | (x == shape.x - 1)) & (uchar)has_ends) | (uchar)is_outer_row;
        marks[i] = ~CONVERT(uchar)(IS_SET(input[i])) & ((on_border & (uchar)1) + (uchar)1);
    }
}
