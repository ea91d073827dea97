// The features of `FeatureSet`. Each scale costs one Gaussian, and its derivatives are central differences of that.
// Edges repeat the nearest voxel.

#define SCALES 4
#define PER_SCALE 9
#define FIRST_OF_DIFFERENCES (1 + SCALES * PER_SCALE)
#define PER_VOLUME (FIRST_OF_DIFFERENCES + 3)
#define FIRST_OF_POSITION (PER_VOLUME + 9)
#define MOST_ANCHORS 8
#define MOST_FURTHER 7
#define FEATURES (FIRST_OF_POSITION + 3 + MOST_ANCHORS + FURTHER * PER_VOLUME)

typedef struct {
    float steps[3][3];    // the displacement in patient space from a voxel to the next, along each axis
    float inverse[3][3];  // how each index changes along the patient's axes
    float origin[3];
    float anchors[MOST_ANCHORS][2][3];
    int anchor_count;
    int first[3];                          // the block's origin in the grid
    int orders[1 + MOST_FURTHER][SCALES];  // the highest derivative that is needed of each volume, or -1
    int first_slice, depth;                // of the smoothed slabs
    float gain;
    int first_of_further;           // among the features
    float sharpness[MOST_FURTHER];  // the inverse of each edge contrast
    int has_tensor;                 // whether its slabs follow those of the further volumes
} Setting;

// The slab of a further volume's values. Those of its scales follow.
INLINE global const float* slab_of_further(global const float* further, Shape shape, global const Setting* setting,
                                           int volume, int place) {
    return further + row_start(shape, 0, setting->depth) * (volume * (1 + SCALES) + place);
}

INLINE void features_of_scale(global const float* smooth, Shape shape, int3 at, int order, float gain,
                              global const Setting* setting, Lanes* features) {
    global const float* here = smooth + row_start(shape, at.y, at.z - setting->first_slice) + at.x;
    features[0] = gain * *(global const Lanes*)here;
    if (order == 0) return;
    Lanes v[3][3][3];
    load_neighbours(here, shape, at, v);

    const Lanes slopes[3] = {v[1][1][2] - v[1][1][0], v[1][2][1] - v[1][0][1], v[2][1][1] - v[0][1][1]};
    Lanes square = 0;
    UNROLL for (int i = 0; i < 3; ++i) {
        const Lanes slope = 0.5f * gain *
                            (slopes[0] * setting->inverse[0][i] + slopes[1] * setting->inverse[1][i] +
                             slopes[2] * setting->inverse[2][i]);
        features[1 + i] = slope;
        square += slope * slope;
    }
    features[4] = sqrt(square);
    if (order == 1) return;

    Lanes bends[3][3];
    second_differences(v, bends);
    Lanes hessian[3][3];
    UNROLL for (int j = 0; j < 3; ++j) {
        Lanes turned[3];
        UNROLL for (int a = 0; a < 3; ++a) turned[a] = bends[a][0] * setting->inverse[0][j] +
                                                       bends[a][1] * setting->inverse[1][j] +
                                                       bends[a][2] * setting->inverse[2][j];
        UNROLL for (int i = 0; i < 3; ++i) hessian[i][j] =
            gain * (turned[0] * setting->inverse[0][i] + turned[1] * setting->inverse[1][i] +
                    turned[2] * setting->inverse[2][i]);
    }
    features[5] = hessian[0][0] + hessian[1][1] + hessian[2][2];
    eigenvalues(hessian, features + 6);
}

// Differences of Gaussians, from a volume's features of each scale.
INLINE void add_differences(global const int* orders, Lanes* features) {
    UNROLL for (int n = 0; n < 3; ++n) {
        const int fine = n / 2, coarse = n == 0 ? 2 : 3;
        if (orders[fine] >= 0 && orders[coarse] >= 0)
            features[FIRST_OF_DIFFERENCES + n] = features[1 + fine * PER_SCALE] - features[1 + coarse * PER_SCALE];
    }
}

// The root of the structure tensor's trace, and as shares of the trace its components and two largest eigenvalues.
INLINE void features_of_tensor(const Lanes tensor[6], Lanes* features) {
    const Lanes trace = tensor[0] + tensor[1] + tensor[2];
    const Lanes scale = trace > 1e-30f ? 1.0f / trace : (Lanes)0;
    features[0] = sqrt(trace);
    Lanes* s = features + 1;
    UNROLL for (int n = 0; n < 6; ++n) s[n] = tensor[n] * scale;
    Lanes shares[3][3] = {{s[0], s[3], s[4]}, {s[3], s[1], s[5]}, {s[4], s[5], s[2]}};
    Lanes rising[3];
    eigenvalues(shares, rising);
    features[7] = rising[1];
    features[8] = rising[2];
}

#define FEATURE_PARAMETERS                                                                        \
    global const INPUT *input, Shape shape, global const float *finest, global const float *fine, \
        global const float *coarse, global const float *coarsest, global const float *further,    \
        global const Setting *setting
#define FEATURE_ARGUMENTS input, shape, finest, fine, coarse, coarsest, further, setting

// Computes the features of LANES voxels along x from `at`, where at.x is a multiple of LANES.
INLINE void features_at(FEATURE_PARAMETERS, int3 at, Lanes features[FEATURES]) {
    features[0] =
        setting->gain * CONVERT(float)(*(global const VECTOR(INPUT)*)(input + row_start(shape, at.y, at.z) + at.x));
    for (int scale = 0; scale < SCALES; ++scale) {
        if (setting->orders[0][scale] < 0) continue;
        features_of_scale(scale == 0   ? finest
                          : scale == 1 ? fine
                          : scale == 2 ? coarse
                                       : coarsest,
                          shape, at, setting->orders[0][scale], setting->gain, setting,
                          features + 1 + scale * PER_SCALE);
    }
    add_differences(setting->orders[0], features);
    const long in_slab = row_start(shape, at.y, at.z - setting->first_slice) + at.x;
    if (setting->has_tensor) {
        Lanes tensor[6];
        UNROLL for (int n = 0; n < 6; ++n) tensor[n] =
            *(global const Lanes*)(slab_of_further(further, shape, setting, FURTHER, n) + in_slab);
        features_of_tensor(tensor, features + PER_VOLUME);
    }
    Lanes* position = features + FIRST_OF_POSITION;
    UNROLL for (int i = 0; i < 3; ++i) {
        position[i] = CONVERT(float)(setting->first[0] + at.x + LANE_INDICES) * setting->steps[0][i] +
                      ((setting->first[1] + at.y) * setting->steps[1][i] +
                       (setting->first[2] + at.z) * setting->steps[2][i] + setting->origin[i]);
    }
    for (int group = 0; group < setting->anchor_count; ++group) {
        Lanes squares[2] = {0, 0};
        UNROLL for (int n = 0; n < 6; ++n) {
            const Lanes way = position[n % 3] - setting->anchors[group][n / 3][n % 3];
            squares[n / 3] += way * way;
        }
        position[3 + group] = sqrt(min(squares[0], squares[1]));
    }
    for (int volume = 0; volume < FURTHER; ++volume) {
        Lanes* own = features + setting->first_of_further + volume * PER_VOLUME;
        own[0] = *(global const Lanes*)(slab_of_further(further, shape, setting, volume, 0) + in_slab);
        for (int scale = 0; scale < SCALES; ++scale) {
            const int order = setting->orders[1 + volume][scale];
            if (order < 0) continue;
            features_of_scale(slab_of_further(further, shape, setting, volume, 1 + scale), shape, at, order, 1.0f,
                              setting, own + 1 + scale * PER_SCALE);
        }
        add_differences(setting->orders[1 + volume], own);
    }
}

kernel void gather_features(FEATURE_PARAMETERS, global const int4* places, global const float* tensors, long count,
                            int wanted, global float* gathered) {
    FOR_EACH (i, count) {
        const int3 place = places[i].xyz;
        const int lane = place.x % LANES;
        Lanes features[FEATURES];
        features_at(FEATURE_ARGUMENTS, (int3)(place.x - lane, place.y, place.z), features);
        Lanes tensor[6];
        UNROLL for (int n = 0; n < 6; ++n) tensor[n] = tensors[6 * i + n];
        features_of_tensor(tensor, features + PER_VOLUME);
        for (int feature = 0; feature < wanted; ++feature)
            gathered[i * wanted + feature] = ((float*)(features + feature))[lane];
    }
}
