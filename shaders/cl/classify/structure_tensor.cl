// The structure tensor: products of the gradient's components in patient axes, smoothed with a Gaussian. They come in
// the order ll, pp, ss, lp, ls, ps.

typedef VECTOR(float) Lanes;

// How each index changes along the patient's axes, times the gain, and the radius of the Gaussian along each axis.
typedef struct {
    float inverse[3][3];
    int radius[3];
} TensorSetting;

INLINE Lanes values_at(global const INPUT* row, int x) {
    return CONVERT(float)(*(global const VECTOR(INPUT)*)(row + x));
}

// From central differences, for LANES voxels from `at`. Edges repeat the nearest voxel.
INLINE void products_at(global const INPUT* input, Shape shape, int3 at, global const TensorSetting* setting,
                        Lanes products[6]) {
    global const INPUT* row = input + row_start(shape, at.y, at.z);
    const long slice = (long)shape.pitch * shape.y;
    const Lanes own = values_at(row, at.x);
    const float before = row[max(at.x - 1, 0)], after = row[min(at.x + LANES, shape.x - 1)];
    const Lanes slopes[3] = {
        (at.x + 1 + LANE_INDICES < shape.x ? SHIFT_IN_LAST(own, after) : own) - SHIFT_IN_FIRST(before, own),
        values_at(row + (at.y + 1 < shape.y ? shape.pitch : 0), at.x) -
            values_at(row - (at.y > 0 ? shape.pitch : 0), at.x),
        values_at(row + (at.z + 1 < shape.z ? slice : 0), at.x) - values_at(row - (at.z > 0 ? slice : 0), at.x)};
    Lanes g[3];
    UNROLL for (int i = 0; i < 3; ++i) g[i] =
        0.5f *
        (slopes[0] * setting->inverse[0][i] + slopes[1] * setting->inverse[1][i] + slopes[2] * setting->inverse[2][i]);
    UNROLL for (int i = 0; i < 3; ++i) {
        products[i] = g[i] * g[i];
        products[3 + i] = g[i / 2] * g[i == 0 ? 1 : 2];
    }
}

kernel void gradient_product(global const INPUT* input, Shape shape, global const TensorSetting* setting, int which,
                             long vectors, global Lanes* product) {
    FOR_EACH (i, vectors) {
        Lanes products[6];
        products_at(input, shape, locate(i, shape.pitch / LANES, shape.y) * (int3)(LANES, 1, 1), setting, products);
        product[i] = products[which];
    }
}

// The whole tensor at single voxels, which for a few strokes is far less work than smoothing the volume. `taps` has
// those of x, y and z in turn.
kernel void tensor_at_places(global const INPUT* input, Shape shape, global const TensorSetting* setting,
                             global const float* taps, global const int4* places, long count, global float* tensors) {
    const int3 radius = vload3(0, setting->radius);
    global const float* along_y = taps + 2 * radius.x + 1 + radius.y;
    global const float* along_z = along_y + radius.y + 1 + radius.z;
    FOR_EACH (i, count) {
        const int3 at = places[i].xyz;
        Lanes sums[6] = {0, 0, 0, 0, 0, 0};
        for (int x = max(at.x - radius.x, 0) / LANES * LANES; x <= min(at.x + radius.x, shape.x - 1); x += LANES) {
            Lanes weights = 0;
            for (int k = -radius.x; k <= radius.x; ++k)
                weights += x + LANE_INDICES == clamp(at.x + k, 0, shape.x - 1) ? (Lanes)taps[radius.x + k] : (Lanes)0;
            Lanes own[6] = {0, 0, 0, 0, 0, 0};
            for (int z = -radius.z; z <= radius.z; ++z) {
                for (int y = -radius.y; y <= radius.y; ++y) {
                    const int3 row = (int3)(x, clamp(at.y + y, 0, shape.y - 1), clamp(at.z + z, 0, shape.z - 1));
                    Lanes products[6];
                    products_at(input, shape, row, setting, products);
                    UNROLL for (int n = 0; n < 6; ++n) own[n] += along_y[y] * along_z[z] * products[n];
                }
            }
            // The padding of a row may hold NaN.
            UNROLL for (int n = 0; n < 6; ++n) sums[n] += weights > 0 ? weights * own[n] : (Lanes)0;
        }
        for (int n = 0; n < 6; ++n) {
            float sum = 0;
            for (int lane = 0; lane < LANES; ++lane) sum += ((float*)(sums + n))[lane];
            tensors[6 * i + n] = sum;
        }
    }
}
