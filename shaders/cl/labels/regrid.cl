// Nearest-neighbour resampling of labels from another grid. Voxels outside that grid get 0.

// `first_slices` holds the first slice of each block in its own grid.
kernel void regrid(global const INPUT* input, Shape shape, Mapping mapping, int2 first_slices, global OUTPUT* output,
                   Shape wanted, long stretches) {
    FOR_EACH (i, stretches) {
        const int3 place = locate(i, wanted.pitch / 16, wanted.y);
        for (int lane = 0; lane < 16; ++lane) {
            int at[3];
            UNROLL for (int axis = 0; axis < 3; ++axis) {
                const float index =
                    mapped(&mapping, axis, 16 * place.x + lane, place.y, first_slices.y + place.z) + 0.5f;
                at[axis] = index >= 0 && index < 1e9f ? (int)index : INT_MAX;
            }
            at[2] -= first_slices.x;
            const bool is_within = at[0] < shape.x && at[1] < shape.y && at[2] >= 0 && at[2] < shape.z;
            const INPUT label = is_within ? input[row_start(shape, at[1], at[2]) + at[0]] : 0;
            output[16 * i + lane] = label > 0 ? (OUTPUT)(label + (INPUT)0.5f) : 0;
        }
    }
}

// The same by trilinear interpolation. Within half a voxel of the edge, the outermost voxels repeat, and
// beyond that lies `fill`.
kernel void regrid_linearly(global const INPUT* input, Shape shape, Mapping mapping, int2 first_slices,
                            global VECTOR(OUTPUT)* output, Shape wanted, long stretches, float fill) {
    const int sides[3] = {shape.x, shape.y, shape.z};
    FOR_EACH (i, stretches) {
        const int3 place = locate(i, wanted.pitch / 16, wanted.y);
        float values[16];
        for (int lane = 0; lane < 16; ++lane) {
            int low[3];
            float share[3];
            bool is_within = true;
            UNROLL for (int axis = 0; axis < 3; ++axis) {
                const float index =
                    clamp(mapped(&mapping, axis, 16 * place.x + lane, place.y, first_slices.y + place.z), -2.0f, 1e9f);
                share[axis] = index - floor(index);
                low[axis] = (int)floor(index) - (axis == 2 ? first_slices.x : 0);
                const int nearest = low[axis] + (share[axis] >= 0.5f ? 1 : 0);
                is_within &= nearest >= 0 && nearest < sides[axis];
            }
            float sum = is_within ? 0 : fill;
            for (int corner = 0; corner < 8 && is_within; ++corner) {
                int at[3];
                float weight = 1;
                UNROLL for (int axis = 0; axis < 3; ++axis) {
                    const int is_high = corner >> axis & 1;
                    at[axis] = clamp(low[axis] + is_high, 0, sides[axis] - 1);
                    weight *= is_high ? share[axis] : 1 - share[axis];
                }
                // A NaN must not spread to where it has no weight.
                if (weight > 0) sum = fma(weight, (float)input[row_start(shape, at[1], at[2]) + at[0]], sum);
            }
            values[lane] = sum;
        }
        output[i] = round_to_output(vload16(0, values));
    }
}
