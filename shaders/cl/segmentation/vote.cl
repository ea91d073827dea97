// Bit-sliced majority voting, on 32 voxels at a time. One bit plane holds the voxels that are decided as 0, and another
// those decided as 1. Neighbours are counted by adders built from bit operations. The words of one column are
// contiguous along y, so a tile of LANES words is one vector. Each slice is padded with empty words.
//
// A pass reads one copy of the planes and writes the other. It visits only the tiles next to those in which the
// previous pass decided something.

typedef VECTOR(uint) Words;

typedef struct {
    int words, tiles;   // along x, and along y
    int column;         // the stride from one word to the next along x
    uint last_bit;      // 31. As a constant it would give funnel shifts, which Oclgrind cannot run.
    long plane, slice;  // the strides from a slice's zeros to its ones, and to the next slice
} Layout;

INLINE long word_index(Layout layout, int word, int y, int z) {
    return z * layout.slice + (long)(word + 1) * layout.column + LANES + y;
}

kernel void pack(global const INPUT* input, Shape shape, Layout layout, long words, JOIN(INPUT, 4) bounds,
                 global uint* planes) {
    FOR_EACH (i, words) {
        const int3 place = locate(i, layout.words, shape.y);
        global const INPUT* row = input + row_start(shape, place.y, place.z);
        const int x = place.x * 32;
        PACK_WORD(zeros, INPUT, row, x, shape.x, (values >= bounds.s0) & (values <= bounds.s1))
        PACK_WORD(ones, INPUT, row, x, shape.x, (values >= bounds.s2) & (values <= bounds.s3))
        const long index = word_index(layout, place.x, place.y, place.z);
        planes[index] = zeros;
        planes[index + layout.plane] = ones & ~zeros;
    }
}

// A bit-sliced counter from 0 to 31 for each voxel, lowest bit first.
typedef struct {
    Words bits[5];
} Counts;

INLINE Counts count_around(global const uint* words, Layout layout, int z, int depth) {
    Counts counts = {{0, 0, 0, 0, 0}};
    UNROLL for (int n = 0; n < 9; ++n) {
        if ((n < 3 && z == 0) || (n >= 6 && z == depth - 1)) continue;
        global const uint* row = words + (n / 3 - 1) * layout.slice + (n % 3 - 1);
        const Words middle = LOAD_UNALIGNED(row);
        const Words left = middle << 1 | LOAD_UNALIGNED(row - layout.column) >> layout.last_bit;
        const Words right = middle >> 1 | LOAD_UNALIGNED(row + layout.column) << layout.last_bit;
        const Words added[2] = {left ^ middle ^ right, (left & middle) | (right & (left | middle))};
        Words carry = 0;
        UNROLL for (int bit = 0; bit < 5; ++bit) {
            const Words held = counts.bits[bit];
            const Words more = bit < 2 ? added[bit & 1] : (Words)0;
            counts.bits[bit] = held ^ more ^ carry;
            carry = (held & more) | (carry & (held | more));
        }
    }
    return counts;
}

INLINE Words exceeds(Counts first, Counts second) {
    Words greater = 0;
    UNROLL for (int bit = 0; bit < 5; ++bit) {
        greater = (first.bits[bit] & ~second.bits[bit]) | (greater & ~(first.bits[bit] ^ second.bits[bit]));
    }
    return greater;
}

// Half the number of neighbours that lie in the volume, rounded down.
INLINE Counts half_of_neighbours(Shape shape, int x, VECTOR(int) y, int z) {
    const VECTOR(int) along_y = min(y + 2, (VECTOR(int))shape.y) - max(y - 1, (VECTOR(int))0);
    const VECTOR(int) rows = along_y * (1 + (z > 0) + (z < shape.z - 1));
    const Words inside = CONVERT(uint)((3 * rows - 1) >> 1);
    const Words at_end = CONVERT(uint)((min(shape.x, 2) * rows - 1) >> 1);
    const uint ends = (x == 0 ? 1u : 0) | (shape.x - x <= 32 ? 1u << (shape.x - x - 1) : 0);
    Counts counts;
    UNROLL for (int bit = 0; bit < 5; ++bit) {
        counts.bits[bit] = (-(inside >> bit & 1u) & ~ends) | (-(at_end >> bit & 1u) & ends);
    }
    return counts;
}

// `due` holds for each tile the last pass that must visit it, and after them the last pass that decided anything
// in the `owned` slices.
kernel void vote(global const uint* restrict planes, global uint* restrict next, Shape shape, int2 owned, Layout layout,
                 long tiles, global uint* due, uint pass, int needs_half) {
    FOR_EACH (i, tiles) {
        if (pass > 1 && peek(due + i) < pass) continue;
        const int3 place = locate(i, layout.tiles, layout.words);
        const long index = word_index(layout, place.y, place.x * LANES, place.z);
        const VECTOR(int) y = place.x * LANES + LANE_INDICES;
        const Words zeros = LOAD_UNALIGNED(planes + index);
        const Words ones = LOAD_UNALIGNED(planes + index + layout.plane);
        const Words open = ~(zeros | ones) & bits_within(place.y * 32, shape.x) & JOIN(as_uint, LANES)(y < shape.y);

        Words new_zeros = 0;
        Words new_ones = 0;
        if (any_lane(open != 0)) {
            const Counts for_zero = count_around(planes + index, layout, place.z, shape.z);
            const Counts for_one = count_around(planes + index + layout.plane, layout, place.z, shape.z);
            const Counts halves = half_of_neighbours(shape, place.y * 32, y, place.z);
            new_zeros = open & (needs_half ? exceeds(for_zero, halves) : exceeds(for_zero, for_one));
            new_ones = open & (needs_half ? exceeds(for_one, halves) : exceeds(for_one, for_zero));
        }
        STORE_UNALIGNED(zeros | new_zeros, next + index);
        STORE_UNALIGNED(ones | new_ones, next + index + layout.plane);

        uint decided[LANES];
        STORE_UNALIGNED(new_zeros | new_ones, decided);
        uint columns = 0;
        UNROLL for (int lane = 0; lane < LANES; ++lane) columns |= decided[lane];
        if (columns == 0) continue;
        if (place.z >= owned.x && place.z < owned.y && peek(due + tiles) != pass) poke(due + tiles, pass);
        const int3 first = {max(place.x - (decided[0] != 0), 0), max(place.y - (int)(columns & 1), 0),
                            max(place.z - 1, 0)};
        const int3 last = {min(place.x + (decided[LANES - 1] != 0), layout.tiles - 1),
                           min(place.y + (int)(columns >> 31), layout.words - 1), min(place.z + 1, shape.z - 1)};
        for (int z = first.z; z <= last.z; ++z) {
            for (int word = first.y; word <= last.y; ++word) {
                global uint* column = due + ((long)z * layout.words + word) * layout.tiles;
                for (int tile = first.x; tile <= last.x; ++tile) poke(column + tile, pass + 1);
            }
        }
    }
}

// The top bit of SplitMix64.
INLINE uint coin(ulong index, ulong seed) {
    ulong mixed = (index + 1) * 0x9E3779B97F4A7C15UL + seed * 0xD1B54A32D192ED03UL;
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9UL;
    return (mixed ^ mixed >> 27) * 0x94D049BB133111EBUL >> 63;
}

kernel void unpack(global const uint* planes, Shape shape, int first_slice, Layout layout, long vectors, ulong seed,
                   uint inversion, global uchar16* mask) {
    FOR_EACH (i, vectors) {
        const int3 place = locate(i, shape.pitch / 16, shape.y);
        const int x = place.x * 16;
        const long index = word_index(layout, x / 32, place.y, place.z);
        uint ones = planes[index + layout.plane] >> x % 32;
        for (uint open = ~(planes[index] >> x % 32 | ones) & bits_within(x, shape.x) & 0xFFFF; open != 0;
             open &= open - 1) {
            const int bit = lowest_bit(open);
            ones |= coin(((ulong)(first_slice + place.z) * shape.y + place.y) * shape.x + x + bit, seed) << bit;
        }
        mask[i] = convert_uchar16((int16)(ones ^ inversion) >> SIXTEEN_INDICES & 1);
    }
}
