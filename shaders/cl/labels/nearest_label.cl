// Label dilation: gives each background voxel the nearest label within a structuring element, which is given as chords
// along x. A first pass stores each voxel's distance to the next label on its left and right, so that a chord costs one
// load.

// No chord is as long as so many words.
#define WORDS_IN_REACH 5
#define FAR 255

kernel void pack_labelled(global const INPUT* labels, Shape shape, int words_per_row, long words, global uint* bits) {
    FOR_EACH (i, words) {
        const uint row = (uint)i / words_per_row;
        const int x = ((uint)i - row * words_per_row) * 32;
        PACK_WORD(set, INPUT, labels + (long)row * shape.pitch, x, shape.x, values != (INPUT)0)
        bits[i] = set;
    }
}

kernel void measure_gaps(global const uint* restrict bits, int words_per_row, int across, long vectors,
                         global ushort16* restrict gaps) {
    FOR_EACH (i, vectors) {
        const uint row = (uint)i / across;
        const int x = ((uint)i - row * across) * 16;
        global const uint* words = bits + (long)row * words_per_row;
        int before = x / 32;
        uint found = words[before] & ((1u << x % 32) - 1);
        while (found == 0 && before > max(x / 32 - WORDS_IN_REACH, 0)) found = words[--before];
        int16 left = found != 0 ? before * 32 + 31 - (int)clz(found) : x - FAR;
        int after = x / 32;
        found = words[after] & (0xFFFF0000u << x % 32);
        while (found == 0 && after < min(x / 32 + WORDS_IN_REACH, words_per_row - 1)) found = words[++after];
        int16 right = found != 0 ? after * 32 + lowest_bit(found) : x + 16 + FAR;

        const int16 lanes = x + SIXTEEN_INDICES;
        const uint own = words[x / 32] >> x % 32 & 0xFFFF;
        // Only the ends of a run can be nearest to another voxel.
        for (uint ends = own & ~(own << 1 & own >> 1); ends != 0; ends &= ends - 1) {
            const int16 end = x + lowest_bit(ends);
            left = end <= lanes ? end : left;
            right = end >= lanes ? min(right, end) : right;
        }
        const int16 both = min(lanes - left, (int16)FAR) | min(right - lanes, (int16)FAR) << 8;
        gaps[i] = convert_ushort16(((int16)own >> SIXTEEN_INDICES & 1) != 0 ? (int16)0 : both);
    }
}

// COST is an integer type, so that ties are the same on every device.
typedef struct {
    // The squared distance to the chord's row.
    long cost;
    short first, last, dy, dz;
} Chord;

// The chords are sorted by cost. Among equally near labels the lowest wins.
kernel void take_nearest(global const INPUT* restrict labels, global const uchar2* restrict gaps,
                         global const uchar* restrict is_in_reach, Shape shape, long voxels,
                         global const Chord* restrict chords, int count, long cost_along_x,
                         global INPUT* restrict grown) {
    FOR_EACH (i, voxels) {
        INPUT nearest = labels[i];
        const int3 place = locate(i, shape.pitch, shape.y);
        const int tried = nearest == 0 && is_in_reach[i] != 0 && place.x < shape.x ? count : 0;
        COST least = COST_HIGHEST;
        for (int n = 0; n < tried; ++n) {
            const Chord chord = chords[n];
            if ((COST)chord.cost > least) break;
            const int middle = place.x + max((int)chord.first, 0) + min((int)chord.last, 0);
            if ((uint)(place.y + chord.dy) >= shape.y || (uint)(place.z + chord.dz) >= shape.z ||
                (uint)middle >= shape.x)
                continue;
            const long row = row_start(shape, place.y + chord.dy, place.z + chord.dz);
            const int2 gap = convert_int2(gaps[row + middle]);
            const int shortest = min(gap.x, gap.y);
            if ((COST)chord.cost + (COST)cost_along_x * (shortest * shortest) > least) continue;
            UNROLL for (int side = 0; side < 2; ++side) {
                const int dx = middle - place.x + (side == 0 ? -gap.x : gap.y);
                const COST cost = (COST)chord.cost + (COST)cost_along_x * (dx * dx);
                if (dx < chord.first || dx > chord.last || cost > least) continue;
                const INPUT label = labels[row + place.x + dx];
                if (cost < least || label < nearest) nearest = label;
                least = cost;
            }
        }
        grown[i] = nearest;
    }
}
