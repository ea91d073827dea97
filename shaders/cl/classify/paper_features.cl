// The eight features of Amoros, Escalera and Puig: position, value, gradient, and the gradient's magnitude.

#define FEATURES 8
typedef VECTOR(float) Lanes;

INLINE Lanes values_at(global const INPUT* voxels) {
    return CONVERT(float)(*(global const VECTOR(INPUT)*)voxels);
}

// Computes the features of LANES voxels along x from `at`, where at.x is a multiple of LANES. `origin` is the block's
// origin in the grid. The gradient uses central differences, and edges repeat the nearest voxel.
INLINE void features_at(global const INPUT* input, Shape shape, int3 origin, int3 at, Lanes features[FEATURES]) {
    global const INPUT* here = input + row_start(shape, at.y, at.z) + at.x;
    const long row = shape.pitch;
    const long slice = row * shape.y;
    const VECTOR(int) x = at.x + LANE_INDICES;

    const Lanes value = values_at(here);
    const Lanes left = SHIFT_IN_FIRST((float)here[at.x > 0 ? -1 : 0], value);
    const Lanes right = SHIFT_IN_LAST(value, (float)here[at.x + LANES < shape.x ? LANES : 0]);
    const Lanes along_x = 0.5f * ((x + 1 < shape.x ? right : value) - left);
    const Lanes along_y =
        0.5f * (values_at(here + (at.y + 1 < shape.y ? row : 0)) - values_at(here - (at.y > 0 ? row : 0)));
    const Lanes along_z =
        0.5f * (values_at(here + (at.z + 1 < shape.z ? slice : 0)) - values_at(here - (at.z > 0 ? slice : 0)));

    features[0] = CONVERT(float)(origin.x + x);
    features[1] = (float)(origin.y + at.y);
    features[2] = (float)(origin.z + at.z);
    features[3] = value;
    features[4] = along_x;
    features[5] = along_y;
    features[6] = along_z;
    features[7] = along_x * along_x + along_y * along_y + along_z * along_z;
}

kernel void gather_features(global const INPUT* input, Shape shape, global const int4* places, long count,
                            global float* gathered) {
    FOR_EACH (i, count) {
        const int3 place = places[i].xyz;
        const int lane = place.x % LANES;
        Lanes features[FEATURES];
        features_at(input, shape, (int3)0, (int3)(place.x - lane, place.y, place.z), features);
        UNROLL for (int feature = 0; feature < FEATURES; ++feature) {
            float lanes[LANES];
            STORE_UNALIGNED(features[feature], lanes);
            gathered[i * FEATURES + feature] = lanes[lane];
        }
    }
}
