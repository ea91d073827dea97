// Counts what the neighbourhoods of a phase's voxels look like, for 16 voxels at a time as bits. Neighbours are
// numbered in storage order, so the voxel itself is number 13.

#define PAIRS 0
#define CROSSINGS 13
#define CROSSINGS_TO_BORDER 26
#define EULER 39
#define EULER_EIGHTHS 40
#define FLAT_FACES 41
#define COUNTERS 44
#define COPIES 64

// The voxels are closed cubes, which makes the phase 26-connected. The cube's corners, edges, faces and inside are
// numbered like the neighbours in whose direction they lie. For the Euler number, the first voxel of the phase that has
// such a cell counts it. For the sample's contribution, each voxel counts its share of every cell of the phase.
INLINE void count_cells(const uint own[27], uint in_sample, int sums[COUNTERS]) {
    UNROLL for (int cell = 0; cell < 27; ++cell) {
        const int3 way = (int3)(cell % 3, cell / 3 % 3, cell / 9) - 1;
        const int dimension = (way.x == 0) + (way.y == 0) + (way.z == 0);
        uint occupied = 0;
        uint earlier = 0;
        UNROLL for (int n = 0; n < 8; ++n) {
            const int sharer = 13 + (n & 1) * way.x + (n >> 1 & 1) * 3 * way.y + (n >> 2) * 9 * way.z;
            occupied |= own[sharer];
            if (sharer < 13) earlier |= own[sharer];
        }
        const int sign = 1 - dimension % 2 * 2;
        sums[EULER] += sign * (int)popcount(own[13] & ~earlier);
        sums[EULER_EIGHTHS] += sign * (int)(popcount(in_sample & occupied) << dimension);
    }
}

// A neighbour outside the sample repeats the nearest one within, so the border itself is no surface.
INLINE void repeat_at_border(uint own[27], uint within[27]) {
    UNROLL for (int stride = 1; stride < 27; stride *= 3) {
        UNROLL for (int n = 0; n < 27; ++n) {
            const int inner = n + (1 - n / stride % 3) * stride;
            own[n] |= own[inner] & ~within[n];
            within[n] |= within[inner];
        }
    }
}

// The faces between two layers of 3 x 3 voxels, one wholly in the phase and one wholly not.
INLINE void count_flat_faces(const uint own[27], uint in_sample, int sums[COUNTERS]) {
    UNROLL for (int axis = 0, stride = 1; axis < 3; ++axis, stride *= 3) {
        uint is_flat = in_sample;
        UNROLL for (int n = 0; n < 27; ++n) {
            if (n / stride % 3 == 1) is_flat &= ~(own[n] ^ own[13]) & (own[n] ^ own[n + stride]);
        }
        sums[FLAT_FACES + axis] += popcount(is_flat);
    }
}

kernel void count_neighbourhoods(global const uchar* marks, Shape shape, int2 owned, global int* totals) {
    int sums[COUNTERS];
    UNROLL for (int n = 0; n < COUNTERS; ++n) sums[n] = 0;
    FOR_EACH_VECTOR (place, shape) {
        if (place.z < owned.x || place.z >= owned.y) continue;
        uint own[27], within[27];
        UNROLL for (int line = 0; line < 9; ++line) {
            uint16 shifted[3];
            labels_around(marks, shape, place, line % 3 - 1, line / 3 - 1, shifted);
            UNROLL for (int n = 0; n < 3; ++n) {
                own[3 * line + n] = bits_of(shifted[n] == OWN_PHASE);
                within[3 * line + n] = bits_of(shifted[n] != OUTSIDE);
            }
        }
        const uint in_sample = within[13];
        count_cells(own, in_sample, sums);
        UNROLL for (int n = 0; n < 13; ++n) {
            sums[PAIRS + n] += popcount(in_sample & within[n]);
            sums[CROSSINGS + n] += popcount(in_sample & within[n] & (own[13] ^ own[n]));
        }
        repeat_at_border(own, within);
        count_flat_faces(own, in_sample, sums);
        UNROLL for (int n = 0; n < 13; ++n) sums[CROSSINGS_TO_BORDER + n] +=
            popcount(in_sample & (own[13] ^ own[n])) + popcount(in_sample & (own[13] ^ own[26 - n]));
    }
    totals += get_global_id(0) % COPIES * COUNTERS;
    UNROLL for (int n = 0; n < COUNTERS; ++n) {
        if (sums[n] != 0) atomic_add(totals + n, sums[n]);
    }
}

INLINE void add_to_slice(global uint* profiles, int slice, uint of_phase, uint of_sample) {
    if (of_phase != 0) atomic_add(profiles + 2 * slice, of_phase);
    if (of_sample != 0) atomic_add(profiles + 2 * slice + 1, of_sample);
}

// A work-item takes a column of one slice. `profiles` has two counts for each slice along x, then y, then z.
kernel void count_slices(global const uchar* marks, Shape shape, int2 owned, int first_slice, global uint* profiles) {
    const int x = get_global_id(0) % (shape.pitch / 16) * 16;
    const int z = get_global_id(0) / (shape.pitch / 16) + owned.x;
    if (z >= owned.y) return;
    uint16 of_phase = 0;
    uint16 of_sample = 0;
    for (int y = 0; y < shape.y; ++y) {
        const uint16 own = labels_at(marks, shape, (int3)(x, y, z));
        // The marks are 0, 1 and 2.
        of_phase += own / 2;
        of_sample += (own + 1) / 2;
        add_to_slice(profiles, shape.x + y, popcount(bits_of(own == OWN_PHASE)), popcount(bits_of(own != OUTSIDE)));
    }
    uint2 all = 0;
    for (int lane = 0; lane < 16; ++lane) {
        const uint2 own = (uint2)(lane_of(of_phase, lane), lane_of(of_sample, lane));
        add_to_slice(profiles, x + lane, own.x, own.y);
        all += own;
    }
    add_to_slice(profiles, shape.x + shape.y + first_slice + z, all.x, all.y);
}
