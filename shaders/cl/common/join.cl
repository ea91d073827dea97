// Two voxels in, one voxel out. The step supplies:
//   typedef ... Parameters;
//   VECTOR(OUTPUT) join_lanes(VECTOR(INPUT) values, VECTOR(OTHER) others, VECTOR(OUTPUT) before, Parameters
//   parameters);
// Where it does not use `before`, the compiler drops that load.

kernel void join(global const VECTOR(INPUT)* input, global const VECTOR(OTHER)* other, global VECTOR(OUTPUT)* output,
                 long count, Parameters parameters) {
    FOR_EACH (i, count) {
        output[i] = join_lanes(input[i], other[i], output[i], parameters);
    }
}
