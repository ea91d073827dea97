// Median filter over a small box. The host generates SELECT_MEDIANS, a selection network of minima and maxima for ROWS
// neighbouring rows. NaN counts as +infinity.

#if GPU_STYLE

typedef uint Values;
#define AT_ONCE PER_WORD
#define LOWER lower_words
#define HIGHER higher_words

INLINE Values values_at(global const BETWEEN* row, int x) {
    global const uint* words = (global const uint*)row + x / PER_WORD;
    if (x % PER_WORD != 0) return funnel_shift(words[0], words[1], 16);
    return BETWEEN_IS_FLOAT && isnan(as_float(*words)) ? as_uint(INFINITY) : *words;
}

INLINE void store_medians(Tile tile, int x, int row, Values medians) {
#if PER_WORD == 2
    store_result(tile, x, row, CONVERT(OUTPUT)(JOIN(as_, VECTOR(BETWEEN))(medians)));
#else
    if (row < tile.height) tile.results[row * tile.result_row + x] = JOIN(as_, OUTPUT)(medians);
#endif
}

#else

typedef Lanes Values;
#define AT_ONCE LANES
#define LOWER(a, b) (a < b ? a : b)
#define HIGHER(a, b) (a > b ? a : b)

INLINE Values values_at(global const BETWEEN* row, int x) {
    const Lanes values = LOAD_UNALIGNED(row + x);
#if BETWEEN_IS_FLOAT
    return values == values ? values : INFINITY;
#else
    return values;
#endif
}

INLINE void store_medians(Tile tile, int x, int row, Values medians) {
    store_result(tile, x, row, CONVERT(OUTPUT)(medians));
}

#endif

#define LOAD(i, y, z) values_at(tile.corner + z * tile.slice + (y * tile.row + x), i)
#define STORE(row, medians) store_medians(tile, x, row, medians)

kernel void stencil(STENCIL_PARAMETERS) {
    const Tile tile = OWN_TILE;
    for (int x = get_local_id(0) * AT_ONCE; x < tile.width; x += GROUP_SIZE * AT_ONCE) {
        SELECT_MEDIANS
    }
}
