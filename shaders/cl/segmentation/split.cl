// Watershed basins of a distance map, by steepest ascent. Each voxel has a cell, which holds 0 for background, the
// direction of its steepest ascent plus 1, or the number of its basin plus FIRST_BASIN. Directions number the 3 x 3 x 3
// neighbours in storage order. Distances are never negative, so they can be read and compared as integers, like labels.

#pragma OPENCL FP_CONTRACT OFF

#define STAYS 13
#define FIRST_BASIN 32

typedef struct {
    float of[27];
} Nearness;

typedef struct {
    uint height, peak, first;  // the last two are offsets of voxels
} Basin;

// Among equal slopes the first neighbour wins. On a plateau a voxel points only to earlier voxels. Outside the `owned`
// slices, no voxel ascends. If it HAS_RIM, voxels up to that height stay in a face of the `whole` grid while that
// rises. A seam at the border then goes to a particle that reaches the border anyway, and not to an inner one.
kernel void ascend(global const uint* distances, Shape shape, int2 owned, Nearness nearness, float rim, int2 whole,
                   global uint* cells, global uint* basins) {
    FOR_EACH_VECTOR (place, shape) {
        const float16 own = as_float16(labels_at(distances, shape, place));
        uint16 ways = 0;
        if (any_lane(own > 0)) {
            float16 steepest = -1;
            ways = STAYS + 1;
            const int16 x = place.x + SIXTEEN_INDICES;
            const int16 in_face[3] = {(x == 0) | (x == shape.x - 1), -(place.y == 0 || place.y == shape.y - 1),
                                      -(place.z == whole.x || place.z == whole.y - 1)};
            UNROLL for (int line = 0; line < 9; ++line) {
                uint16 shifted[3];
                labels_around(distances, shape, place, line % 3 - 1, line / 3 - 1, shifted);
                UNROLL for (int n = 0; n < 3; ++n) {
                    const int way = 3 * line + n;
                    const float16 other = as_float16(shifted[n]);
                    float16 slope = other == own ? (float16)0 : (other - own) * nearness.of[way];
                    const int16 leaves =
                        (in_face[0] & -(n != 1)) | (in_face[1] & -(line % 3 != 1)) | (in_face[2] & -(line / 3 != 1));
                    if (HAS_RIM) slope = leaves & (own <= rim) ? slope * 0x1p-16f : slope;
                    const int16 wins = (way < STAYS ? other >= own : other > own) & (slope > steepest);
                    steepest = wins ? slope : steepest;
                    ways = wins ? (uint16)(way + 1) : ways;
                }
            }
            if (place.z < owned.x || place.z >= owned.y) ways = STAYS + 1;
            ways &= as_uint16(own > 0);
        }
        global uint* own_cells = cells + row_start(shape, place.y, place.z) + place.x;
        *(global uint16*)own_cells = ways;
        for (uint peaks = labelled_lanes(as_uint16(ways == STAYS + 1)); peaks != 0; peaks &= peaks - 1) {
            own_cells[lowest_bit(peaks)] = FIRST_BASIN + atomic_inc(basins);
        }
    }
}

// A path ends at the first cell that already holds a basin, whichever work-item wrote it.
kernel void climb(global const uint* distances, Shape shape, long voxels, global uint* cells, global Basin* basins) {
    FOR_EACH (i, voxels) {
        uint cell = peek(cells + i);
        if (cell == 0) continue;
        if (cell >= FIRST_BASIN) basins[cell - FIRST_BASIN] = (Basin){distances[i], i, i};
        for (long at = i; cell < FIRST_BASIN; cell = peek(cells + at)) {
            const int way = cell - 1;
            at += row_start(shape, way / 3 % 3 - 1, way / 9 - 1) + way % 3 - 1;
        }
        poke(cells + i, cell);
    }
}

// Finds the first voxel of each basin, and the saddles between basins that are high enough to matter.
kernel void find_saddles(global const uint* distances, global const uint* cells, Shape shape, float depth,
                         global Basin* basins, global uint* words, uint mask) {
    const PairTable table = {words, mask};
    FOR_EACH_VECTOR (place, shape) {
        const uint16 own = labels_at(cells, shape, place);
        const uint inside = labelled_lanes(own);
        if (inside == 0) continue;
        if (has_overflowed(table)) return;
        const long start = row_start(shape, place.y, place.z) + place.x;
        uint firsts = inside;
        for (int line = 0; line < 5; ++line) {
            uint16 shifted[3];
            labels_around(cells, shape, place, line % 3 - 1, line / 3 - 1, shifted);
            UNROLL for (int n = 0; n < 3; ++n) {
                if (3 * line + n >= STAYS) break;
                const uint differs = bits_of(shifted[n] != own) & inside;
                firsts &= differs;
                if (differs == 0) continue;
                const long step = row_start(shape, line % 3 - 1, line / 3 - 1) + n - 1;
                for (uint left = differs & labelled_lanes(shifted[n]); left != 0; left &= left - 1) {
                    const long at = start + lowest_bit(left);
                    const uint a = cells[at];
                    const uint b = cells[at + step];
                    const uint saddle = min(distances[at], distances[at + step]);
                    const uint peak = min(basins[a - FIRST_BASIN].height, basins[b - FIRST_BASIN].height);
                    if (peak != saddle && as_float(peak) - as_float(saddle) >= depth) continue;
                    global uint* highest = claim(table, min(a, b), max(a, b));
                    if (peek(highest) < saddle) atomic_max(highest, saddle);
                }
            }
        }
        for (uint left = firsts; left != 0; left &= left - 1) {
            const long at = start + lowest_bit(left);
            atomic_min(&basins[cells[at] - FIRST_BASIN].first, at);
        }
    }
}
