// Median filter over any box, by a search among unsigned keys that are in the order of the values. NaN counts as
// +infinity.

#if BETWEEN_IS_FLOAT
#define KEY_OF(bits) \
    ((bits & 0x7fffffffu) > 0x7f800000u ? 0xff800000u : bits >= 0x80000000u ? ~bits : bits ^ 0x80000000u)
#define BITS_OF(key) (key >= 0x80000000u ? key ^ 0x80000000u : ~key)
#else
#define KEY_OF(bits) (bits - (uint)BETWEEN_LOWEST)
#define BITS_OF(key) (key + (uint)BETWEEN_LOWEST)
#endif

#if GPU_STYLE && FITS_BIT_PLANES

// Radix selection on bit planes, for radii up to 4. A group holds one bit of each key of its tile in each plane, with
// two rows of 16 in a word. A voxel keeps the neighbours that may still be its median as bits too, so that one
// population count takes up to 18 of them.

#define BITS (8 * BETWEEN_BYTES)
#define ROW_PAIRS 8
#define WORDS ((SLICES + 8) * ROW_PAIRS)

INLINE uint key_at(Tile tile, int x, int y, int z) {
    const BETWEEN value = tile.corner[z * tile.slice + (y * tile.row + x)];
#if BETWEEN_IS_FLOAT
    return KEY_OF(as_uint(value));
#else
    return KEY_OF((uint)value);
#endif
}

// Fills one word of half of the planes. Gives the bits in which its keys differ from `reference`.
INLINE uint fill_word(Tile tile, int4 halo, int word, int first_bit, uint reference, local uint planes[BITS][WORDS]) {
    uint filled[BITS / 2] = {0};
    uint differing = 0;
    UNROLL for (int n = 0; n < 32; ++n) {
        const uint key =
            key_at(tile, min(n % 16, WIDTH - 1 + 2 * halo.x), min(word % ROW_PAIRS * 2 + n / 16, ROWS - 1 + 2 * halo.y),
                   min(word / ROW_PAIRS, SLICES - 1 + 2 * halo.z));
        differing |= key ^ reference;
        UNROLL for (int bit = 0; bit < BITS / 2; ++bit) filled[bit] |= (key >> first_bit >> bit & 1) << n;
    }
    UNROLL for (int bit = 0; bit < BITS / 2; ++bit) planes[first_bit + bit][word] = filled[bit];
    return differing;
}

kernel void stencil(STENCIL_PARAMETERS) {
    local uint planes[BITS][WORDS];
    local uint differing;
    const Tile tile = OWN_TILE;
    const int id = get_local_id(0);
    const uint reference = key_at(tile, 0, 0, 0);
    if (id == 0) differing = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < 2 * WORDS)
        atomic_or(&differing, fill_word(tile, halo, id % WORDS, id / WORDS * BITS / 2, reference, planes));
    barrier(CLK_LOCAL_MEM_FENCE);

    const int3 own = locate(id, WIDTH, ROWS);
    if (own.y >= tile.height || own.z >= tile.depth) return;
    uint candidates[9][5];
    const uint in_row = ((2u << 2 * halo.x) - 1) << own.x;
    UNROLL for (int pair = 0; pair < 5; ++pair) {
        const int row = 2 * pair - own.y % 2;
        const uint in_pair = ((uint)row <= 2 * halo.y ? in_row : 0) | (row + 1 <= 2 * halo.y ? in_row << 16 : 0);
        UNROLL for (int z = 0; z < 9; ++z) candidates[z][pair] = z <= 2 * halo.z ? in_pair : 0;
    }
    int rank = (2 * halo.x + 1) * (2 * halo.y + 1) * (2 * halo.z + 1) / 2;
    uint key = reference & ~differing;
    for (uint left = differing; left != 0;) {
        const int bit = 31 - clz(left);
        left ^= 1u << bit;
        local const uint* plane = planes[bit] + own.z * ROW_PAIRS + own.y / 2;
        uint lower[9][5];
        int below = 0;
        UNROLL for (int n = 0; n < 45; ++n) {
            lower[n / 5][n % 5] = candidates[n / 5][n % 5] & ~plane[n / 5 * ROW_PAIRS + n % 5];
            below += popcount(lower[n / 5][n % 5]);
        }
        const uint is_set = rank >= below ? ~0u : 0;
        UNROLL for (int n = 0; n < 45; ++n) candidates[n / 5][n % 5] =
            lower[n / 5][n % 5] ^ (candidates[n / 5][n % 5] & is_set);
        rank -= below & is_set;
        key |= 1u << bit & is_set;
    }
    global OUTPUT* result = tile.results + row_start(shape, own.y, own.z) + own.x;
#if BETWEEN_IS_FLOAT
    *result = as_float(BITS_OF(key));
#else
    *result = (BETWEEN)BITS_OF(key);
#endif
}

#else

// Bisection between the lowest and the highest value of the box.

typedef VECTOR(uint) Keys;

INLINE Lanes values_at(global const BETWEEN* place) {
    const Lanes values = LOAD_UNALIGNED(place);
#if BETWEEN_IS_FLOAT
    return values == values ? values : INFINITY;
#else
    return values;
#endif
}

#if BETWEEN_IS_FLOAT
#define KEYS_OF(values) KEY_OF(JOIN(as_uint, LANES)(values))
#define VALUES_OF(keys) JOIN(as_float, LANES)(BITS_OF(keys))
#else
#define KEYS_OF(values) KEY_OF(CONVERT(uint)(values))
#define VALUES_OF(keys) CONVERT(BETWEEN)(BITS_OF(keys))
#endif

#define FOR_EACH_ROW(row, tile, halo, start)                                                                           \
    for (int z = 0; z <= 2 * halo.z; ++z)                                                                              \
        for (global const BETWEEN *row = start + z * tile.slice, *end = row + (2 * halo.y + 1) * tile.row; row != end; \
             row += tile.row)

INLINE Lanes median_at(Tile tile, int4 halo, global const BETWEEN* start) {
    const int middle = (2 * halo.x + 1) * (2 * halo.y + 1) * (2 * halo.z + 1) / 2;
    Lanes lowest = BETWEEN_HIGHEST;
    Lanes highest = BETWEEN_LOWEST;
    FOR_EACH_ROW(row, tile, halo, start) {
        for (int i = 0; i <= 2 * halo.x; ++i) {
            const Lanes values = values_at(row + i);
            lowest = values < lowest ? values : lowest;
            highest = values > highest ? values : highest;
        }
    }
    Keys low = KEYS_OF(lowest);
    for (Keys high = KEYS_OF(highest); any_lane(low < high);) {
        const Keys keys = high - (high - low) / 2;
        const Lanes candidates = VALUES_OF(keys);
        VECTOR(int) not_below = 0;
        FOR_EACH_ROW(row, tile, halo, start) {
            VECTOR(BETWEEN_TRUTH) in_row = values_at(row) >= candidates;
            for (int i = 1; i < 2 * halo.x; i += 2)
                in_row += (values_at(row + i) >= candidates) + (values_at(row + i + 1) >= candidates);
            not_below -= CONVERT(int)(in_row);  // true is -1
        }
        const VECTOR(int) is_open = low < high;
        high = is_open & (not_below <= middle) ? keys - 1 : high;
        low = is_open & (not_below > middle) ? keys : low;
    }
    return VALUES_OF(low);
}

kernel void stencil(STENCIL_PARAMETERS) {
    const Tile tile = OWN_TILE;
    for (int row = 0; row < tile.height; ++row) {
        FOR_EACH_COLUMN(x, tile.width)
        store_result(tile, x, row, CONVERT(OUTPUT)(median_at(tile, halo, tile.corner + row * tile.row + x)));
    }
}

#endif
