// What both styles of separable filter share. A pass reads INPUT and writes OUTPUT; BETWEEN is the type that the
// filter keeps between its passes.

// A GPU's registers hold 32 bits, whatever is in them.
#if GPU_STYLE && BETWEEN_BYTES < 4
#define WORK int
#else
#define WORK BETWEEN
#endif
typedef VECTOR(WORK) Lanes;

typedef struct {
    int radius, first_tap;
} Axis;

// The arithmetic supplies this: what a value just read from memory counts as.
INLINE Lanes admit(Lanes values);

INLINE Lanes from_input(VECTOR(INPUT) values) {
    return admit(CONVERT(WORK)(values));
}

// Rounds to nearest, ties to even, and saturates.
INLINE VECTOR(OUTPUT) to_output(Lanes values) {
#if !BETWEEN_IS_FLOAT || OUTPUT_IS_FLOAT
    return CONVERT(OUTPUT)(values);
#elif OUTPUT_BYTES == 4
    return JOIN(CONVERT(OUTPUT), _sat_rte)(values);
#else
    // Adding 1.5 * 2^23 leaves the rounded integer in the low bits. PoCL's own conversion goes lane by lane.
    values = values > (float)OUTPUT_LOWEST ? values : (float)OUTPUT_LOWEST;
    values = values < (float)OUTPUT_HIGHEST ? values : (float)OUTPUT_HIGHEST;
    return CONVERT(OUTPUT)(JOIN(as_int, LANES)(values + 0x1.8p23f) - as_int(0x1.8p23f));
#endif
}
