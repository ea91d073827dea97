kernel void fill_outside(global const VECTOR(INPUT)* input, global VECTOR(INPUT)* output, Shape shape, long vectors,
                         global const int4* region, INPUT fill) {
    FOR_EACH (i, vectors) {
        const int3 place = locate(i, shape.pitch / LANES, shape.y);
        const int4 within = row_within(region, place.y, place.z);
        const VECTOR(int) x = place.x * LANES + LANE_INDICES;
        output[i] = CONVERT(INPUT_TRUTH)((x >= within.x) & (x < within.y)) ? input[i] : (VECTOR(INPUT))fill;
    }
}
