// Label dilation: gives each background voxel the nearest label within a structuring element, which is given as chords
// along x. A first pass stores each voxel's distance to the next label on its left and right, so that a chord costs two
// loads.

#define FAR 255

kernel void measure_gaps(global const INPUT* labels, Shape shape, long rows, global uchar2* gaps) {
    FOR_EACH (row, rows) {
        const long start = row * shape.pitch;
        int gap = FAR;
        for (int x = 0; x < shape.x; ++x) {
            gap = labels[start + x] != 0 ? 0 : min(gap + 1, FAR);
            gaps[start + x] = (uchar2)(gap, 0);
        }
        gap = FAR;
        for (int x = shape.x - 1; x >= 0; --x) {
            gap = labels[start + x] != 0 ? 0 : min(gap + 1, FAR);
            gaps[start + x] = (uchar2)(gaps[start + x].x, gap);
        }
    }
}

typedef struct {
    // The squared distance to the chord's row, as an integer so that ties are the same on every device.
    long cost;
    int first, last, dy, dz;
} Chord;

// The chords are sorted by cost. `grown` holds the maximum over the element, which shows where any label is in range.
// Among equally near labels the lowest wins.
kernel void take_nearest(global const INPUT* labels, global const uchar2* gaps, Shape shape, long voxels,
                         global const Chord* chords, int count, long cost_along_x, global INPUT* grown) {
    FOR_EACH (i, voxels) {
        if (labels[i] != 0 || grown[i] <= 0) {
            grown[i] = labels[i];
            continue;
        }
        const int3 place = locate(i, shape.pitch, shape.y);
        long least = LONG_MAX;
        INPUT nearest = 0;
        for (int n = 0; n < count && chords[n].cost <= least && place.x < shape.x; ++n) {
            const int y = place.y + chords[n].dy;
            const int z = place.z + chords[n].dz;
            const int first = max(place.x + chords[n].first, 0);
            const int last = min(place.x + chords[n].last, shape.x - 1);
            if (y < 0 || y >= shape.y || z < 0 || z >= shape.z || first > last) continue;
            const long row = row_start(shape, y, z);
            const int middle = clamp(place.x, first, last);
            const uchar2 gap = gaps[row + middle];
            UNROLL for (int side = 0; side < 2; ++side) {
                const int x = side == 0 ? middle - gap.x : middle + gap.y;
                const long cost = chords[n].cost + cost_along_x * (x - place.x) * (x - place.x);
                if (x < first || x > last || cost > least) continue;
                if (cost < least || labels[row + x] < nearest) nearest = labels[row + x];
                least = cost;
            }
        }
        grown[i] = nearest;
    }
}
