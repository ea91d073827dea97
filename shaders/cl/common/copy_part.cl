kernel void copy_part(global const INPUT* input, Shape shape, int4 first, global VECTOR(INPUT)* part, Shape part_shape,
                      long vectors) {
    FOR_EACH (i, vectors) {
        const int3 place = locate(i, part_shape.pitch / LANES, part_shape.y);
        const int x = first.x + place.x * LANES;
        global const INPUT* row = input + row_start(shape, first.y + place.y, first.z + place.z);
        if (x + LANES <= shape.pitch) {
            part[i] = LOAD_UNALIGNED(row + x);
        } else {
            INPUT lanes[LANES];
            for (int lane = 0; lane < LANES; ++lane) lanes[lane] = row[min(x + lane, shape.x - 1)];
            part[i] = LOAD_UNALIGNED(lanes);
        }
    }
}
