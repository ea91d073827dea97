// `places` holds the painted voxels, each with its class.

kernel void read_places(global const INPUT* input, Shape shape, global const int4* places, long count,
                        global float* values) {
    FOR_EACH (i, count) {
        values[i] = input[row_start(shape, places[i].y, places[i].z) + places[i].x];
    }
}

kernel void paint_places(global INPUT* labels, Shape shape, global const int4* places, long count) {
    FOR_EACH (i, count) {
        labels[row_start(shape, places[i].y, places[i].z) + places[i].x] = places[i].w;
    }
}
