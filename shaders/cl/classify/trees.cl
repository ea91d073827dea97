// Evaluates boosted trees. The scores are stored as one slab for each class, beginning at the slice `first`.

#define LEAVES (1 << DEPTH)

// Nodes are numbered from 1 in level order.
typedef struct __attribute__((aligned(8))) {
    int feature;
    float threshold;
} Split;

typedef struct {
    Split splits[LEAVES];
    float leaves[LEAVES];
} Tree;

// Every split is evaluated, so that the lanes never diverge.
INLINE Lanes sum_of_votes(global const Tree* tree, int rounds, const Lanes features[FEATURES]) {
    Lanes sum = 0;
    for (int round = 0; round < rounds; ++round, ++tree) {
        Lanes votes[2 * LEAVES];
        UNROLL for (int n = 0; n < LEAVES; ++n) votes[LEAVES + n] = tree->leaves[n];
        UNROLL for (int n = LEAVES - 1; n > 0; --n) {
            const Split split = tree->splits[n];
            votes[n] = features[split.feature] > split.threshold ? votes[2 * n + 1] : votes[2 * n];
        }
        sum += votes[1];
    }
    return sum;
}

// With further volumes, the trees of all classes are followed by their fallback trees.
kernel void score(FEATURE_PARAMETERS, global const Tree* restrict trees, int classes, int rounds, int first,
                  long vectors, global Lanes* restrict scores) {
    FOR_EACH (i, vectors) {
        const int3 place = locate(i, shape.pitch / LANES, shape.y);
        Lanes features[FEATURES];
        features_at(FEATURE_ARGUMENTS, (int3)(place.x * LANES, place.y, first + place.z), features);
#if FURTHER
        VECTOR(int) lacks_data = 0;
        for (int volume = 0; volume < FURTHER; ++volume)
            lacks_data |= isnan(features[setting->first_of_further + volume * PER_VOLUME]);
        const VECTOR(int) is_voxel = place.x * LANES + LANE_INDICES < shape.x;
        const bool needs_trees = any_lane(~lacks_data & is_voxel), needs_fallback = any_lane(lacks_data & is_voxel);
        for (int own = 0; own < classes; ++own) {
            Lanes sum = 0;
            if (needs_trees) sum = sum_of_votes(trees + own * rounds, rounds, features);
            if (needs_fallback)
                sum = lacks_data ? sum_of_votes(trees + (classes + own) * rounds, rounds, features) : sum;
            scores[own * vectors + i] = sum;
        }
#else
        for (int own = 0; own < classes; ++own)
            scores[own * vectors + i] = sum_of_votes(trees + own * rounds, rounds, features);
#endif
    }
}

INLINE void along_axis(global const float* here, Shape slab, int3 at, int axis, Lanes three[3]) {
    if (axis == 0) return along_row(here, at.x, slab.x, three);
    const long step = axis == 1 ? slab.pitch : (long)slab.pitch * slab.y;
    const int index = axis == 1 ? at.y : at.z;
    three[0] = *(global const Lanes*)(here - (index > 0 ? step : 0));
    three[1] = *(global const Lanes*)here;
    three[2] = *(global const Lanes*)(here + (index + 1 < (axis == 1 ? slab.y : slab.z) ? step : 0));
}

// Edge-preserving smoothing: mixes each score with its two neighbours along an axis, with little weight across an edge
// of the guide image. This removes noise and keeps thin structures. Among several volumes, the mean square edge of
// those that have data counts.
kernel void blend(global const float* restrict scores, global const float* restrict guide,
                  global const float* restrict further, global const Setting* setting, long guide_offset, Shape slab,
                  int axis, float share, float sharpness, int classes, long vectors, global Lanes* restrict blended) {
    FOR_EACH (i, vectors) {
        const int3 at = locate(i, slab.pitch / LANES, slab.y) * (int3)(LANES, 1, 1);
        Lanes three[3];
        Lanes weights[3];
        along_axis(guide + guide_offset + i * LANES, slab, at, axis, three);
        UNROLL for (int n = 0; n < 3; n += 2) {
            const Lanes edge = (three[n] - three[1]) * sharpness;
            Lanes square = edge * edge;
#if FURTHER
            Lanes count = 1;
            for (int volume = 0; volume < FURTHER; ++volume) {
                Lanes values[3], smooth[3];
                const long here = guide_offset + i * LANES;
                along_axis(slab_of_further(further, slab, setting, volume, 0) + here, slab, at, axis, values);
                along_axis(slab_of_further(further, slab, setting, volume, 1) + here, slab, at, axis, smooth);
                const Lanes own = (smooth[n] - smooth[1]) * setting->sharpness[volume];
                const VECTOR(int) has_data = ~(isnan(values[n]) | isnan(values[1]) | isnan(own));
                square += has_data ? own * own : (Lanes)0;
                count += has_data ? (Lanes)1 : (Lanes)0;
            }
            square /= count;
#endif
            weights[n] = edge == edge ? share / (1.0f + square) : (Lanes)0;
        }
        const Lanes scale = 1.0f / (1.0f + weights[0] + weights[2]);
        for (int own = 0; own < classes; ++own) {
            along_axis(scores + (own * vectors + i) * LANES, slab, at, axis, three);
            blended[own * vectors + i] = (three[1] + (weights[0] * three[0] + weights[2] * three[2])) * scale;
        }
    }
}

// In a tie the first class wins.
kernel void choose(global const Lanes* scores, long per_class, long skipped, global const uint* labels_of_classes,
                   int classes, long vectors, long first, global VECTOR(uchar)* labels) {
    FOR_EACH (i, vectors) {
        Lanes best = -INFINITY;
        VECTOR(int) label = 0;
        for (int own = 0; own < classes; ++own) {
            const Lanes score = scores[own * per_class + skipped + i];
            label = score > best ? (VECTOR(int))labels_of_classes[own] : label;
            best = score > best ? score : best;
        }
        labels[first + i] = CONVERT(uchar)(label);
    }
}
