typedef struct {
    INPUT low, high;
} Parameters;

INLINE VECTOR(INPUT) map_lanes(VECTOR(INPUT) values, Parameters range) {
#if INPUT_IS_FLOAT
    return range.low + range.high - values;
#else
    // The result always fits the type, so wraparound in the intermediate sums is harmless.
    return CONVERT(INPUT)((uint)range.low + (uint)range.high - CONVERT(uint)(values));
#endif
}
