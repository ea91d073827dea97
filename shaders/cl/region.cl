// Fills what lies outside a box, or outside the cylinder along z within it.

kernel void fill_outside(global const VECTOR(INPUT)* input, global VECTOR(INPUT)* output, Shape shape, long vectors,
                         float4 centre, float4 half_size, int is_cylinder, INPUT fill) {
    FOR_EACH (i, vectors) {
        const int3 place = locate(i, shape.pitch / LANES, shape.y);
        const VECTOR(float) x = (CONVERT(float)(place.x * LANES + LANE_INDICES) - centre.x) / half_size.x;
        const VECTOR(float) y = (place.y - centre.y) / half_size.y;
        const VECTOR(float) z = (place.z - centre.z) / half_size.z;
        const VECTOR(float) across = is_cylinder ? x * x + y * y : max(x * x, y * y);
        output[i] = CONVERT(INPUT_TRUTH)(max(across, z * z) <= 1.0f) ? input[i] : (VECTOR(INPUT))fill;
    }
}
