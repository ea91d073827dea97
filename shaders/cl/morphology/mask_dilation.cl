// Dilation of a mask by a ball or a diamond, as a thresholded distance transform that looks no farther than the radius.
// An offset lies in the element if the costs of its three steps add up to at most `limit`. After the passes along x and
// y, each voxel knows how far along z its slice covers its column. Erosion is the dilation of the background.

#define SPAN 8
#define FAR 255
typedef VECTOR(uchar) Bytes;

// The cost of so many steps along an axis is `weight` times their number, or for a ball, times its square.
typedef struct {
    float x_weight, y_weight, z_radius, limit;
    int is_ball, y_radius;
} Metric;

#define COST(steps, weight, metric) ((metric.is_ball ? (steps) * (steps) : fabs(steps)) * (weight))

kernel void pack_sources(global const uchar* mask, Shape shape, int words_per_row, long words, int erodes,
                         global uint* bits, global uint* exceeds_one) {
    FOR_EACH (i, words) {
        const uint row = (uint)i / words_per_row;
        const int x = ((uint)i - row * words_per_row) * 32;
        PACK_WORD(set, uchar, mask + (long)row * shape.pitch, x, shape.x, values != (uchar)0)
        PACK_WORD(ones, uchar, mask + (long)row * shape.pitch, x, shape.x, values == (uchar)1)
        bits[i] = erodes ? ~set & bits_within(x, shape.x) : set;
        if (ones != set) poke(exceeds_one, 1);
    }
}

// No radius reaches beyond two words.
kernel void measure_gaps(global const uint* restrict bits, int words_per_row, int across, long vectors,
                         global Bytes* restrict gaps) {
    FOR_EACH (i, vectors) {
        const uint row = (uint)i / across;
        const int x = ((uint)i - row * across) * LANES;
        const int first = max(x / 32 - 2, 0);
        const Lanes ways = distance_along_row(bits + (long)row * words_per_row + first,
                                              min(x / 32 + 3, words_per_row) - first, x - 32 * first);
        gaps[i] = CONVERT(uchar)(CONVERT(int)(lower(ways, (Lanes)FAR)));
    }
}

INLINE void try_rows(global const Bytes* line, int across, int length, int own, int away, Metric metric,
                     Lanes best[SPAN]) {
    Lanes costs[SPAN];
    Lanes least = INFINITY;
    UNROLL for (int j = 0; j < SPAN; ++j) {
        // Beyond the end, the last row is repeated at a greater distance, so it cannot win.
        const Lanes gaps = CONVERT(float)(CONVERT(int)(line[min(own + away + j, length - 1) * (long)across]));
        costs[j] = COST(gaps, metric.x_weight, metric);
        least = lower(least, costs[j]);
    }
    if (!any_lane(least <= metric.limit)) return;
    float ways[2 * SPAN - 1];
    UNROLL for (int n = 0; n < 2 * SPAN - 1; ++n) ways[n] =
        COST((float)(away + n - (SPAN - 1)), metric.y_weight, metric);
    UNROLL for (int j = 0; j < SPAN; ++j) {
        UNROLL for (int k = 0; k < SPAN; ++k) best[k] = lower(best[k], costs[j] + ways[j - k + SPAN - 1]);
    }
}

// `covers` counts the slices that are covered in either direction, the own one included.
kernel void measure_covers(global const Bytes* restrict gaps, Shape shape, long items, Metric metric,
                           global Bytes* restrict covers) {
    const int across = shape.pitch / LANES;
    FOR_EACH (i, items) {
        const int3 place = locate(i, across, (shape.y + SPAN - 1) / SPAN);
        const long start = (long)place.z * shape.y * across + place.x;
        const int own = place.y * SPAN;
        Lanes best[SPAN];
        UNROLL for (int k = 0; k < SPAN; ++k) best[k] = 2;
        for (int turn = 1; turn / 2 * SPAN < metric.y_radius + SPAN; ++turn) {
            const int away = turn / 2 * (turn % 2 == 0 ? SPAN : -SPAN);
            if (own + away >= 0 && own + away < shape.y)
                try_rows(gaps + start, across, shape.y, own, away, metric, best);
            if (turn % 2 == 0) continue;
            Lanes worst = best[0];
            UNROLL for (int k = 1; k < SPAN; ++k) worst = best[k] > worst ? best[k] : worst;
            if (!any_lane(worst > COST(1.0f - away, metric.y_weight, metric))) break;
        }
        UNROLL for (int k = 0; k < SPAN; ++k) {
            if (own + k >= shape.y) break;
            const Lanes left = metric.limit - best[k];
            const Lanes slices = (metric.is_ball ? sqrt(fabs(left)) : left) * metric.z_radius + 1;
            covers[start + (long)(own + k) * across] = CONVERT(uchar)(CONVERT(int)(left >= 0 ? slices : (Lanes)0));
        }
    }
}

// Carries the covers through the slices, from the first on or from the last back. The latter gives the mask.
kernel void carry_covers(global const Bytes* restrict covers, long plane, int slices, int goes_back, int erodes,
                         global Bytes* restrict output) {
    const long first = get_global_id(0) * ITEMS_PER_WORK_ITEM;
    if (first >= plane) return;
    const int count = GPU_STYLE ? 1 : min(plane - first, (long)ITEMS_PER_WORK_ITEM);
    Bytes carried[ITEMS_PER_WORK_ITEM];
    for (int i = 0; i < count; ++i) carried[i] = 0;
    for (int done = 0; done < slices; done += SPAN) {
        const long start = (goes_back ? slices - 1 - done : done) * plane + first;
        const long step = goes_back ? -plane : plane;
        for (int i = 0; i < count; ++i) {
            Bytes own[SPAN];
            UNROLL for (int k = 0; k < SPAN; ++k) own[k] = covers[start + min(k, slices - 1 - done) * step + i];
            UNROLL for (int k = 0; k < SPAN; ++k) {
                carried[i] = max(own[k], max(carried[i], (Bytes)1) - (Bytes)1);
                if (done + k < slices)
                    output[start + k * step + i] = goes_back ? min(carried[i], (Bytes)1) ^ (Bytes)erodes : carried[i];
            }
        }
    }
}
