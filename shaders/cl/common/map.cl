// One voxel in, one voxel out. The step supplies:
//   typedef ... Parameters;
//   VECTOR(OUTPUT) map_lanes(VECTOR(INPUT) values, Parameters parameters);

kernel void map(global const VECTOR(INPUT)* input, global VECTOR(OUTPUT)* output, long count, Parameters parameters) {
    FOR_EACH (i, count) {
        output[i] = map_lanes(input[i], parameters);
    }
}
