// Applies a `ShadingField`, whose corrections are already interpolated along x. `scale` holds the nodes for each voxel,
// and then the value that a factor leaves unchanged.

typedef VECTOR(float) Lanes;

kernel void correct(global const VECTOR(OUTPUT)* input, Shape shape, int first_slice, long vectors,
                    global const Lanes* corrections, int4 nodes, float4 scale, int divides,
                    global VECTOR(OUTPUT)* output) {
    const int across = shape.pitch / LANES;
    FOR_EACH (i, vectors) {
        const int3 place = locate(i, across, shape.y);
        const float y = place.y * scale.y;
        const float z = (first_slice + place.z) * scale.z;
        const int2 low = min((int2)((int)y, (int)z), nodes.yz - 1);
        const int2 high = min(low + 1, nodes.yz - 1);
        global const Lanes* front = corrections + (long)low.y * nodes.y * across + place.x;
        global const Lanes* back = corrections + (long)high.y * nodes.y * across + place.x;
        const Lanes before = front[low.x * across] + (front[high.x * across] - front[low.x * across]) * (y - low.x);
        const Lanes after = back[low.x * across] + (back[high.x * across] - back[low.x * across]) * (y - low.x);
        const Lanes correction = before + (after - before) * (z - low.y);
        const Lanes values = CONVERT(float)(input[i]);
        output[i] = round_to_output(divides ? scale.w + (values - scale.w) * correction : values + correction);
    }
}
