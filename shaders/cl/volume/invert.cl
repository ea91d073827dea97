typedef struct {
    INPUT low, high;
} Parameters;

INLINE VECTOR(INPUT) map_lanes(VECTOR(INPUT) values, Parameters range) {
#if INPUT_IS_FLOAT
    return range.low + range.high - values;
#else
    // The result always fits, so sums that wrap round are right.
    return CONVERT(INPUT)((uint)range.low + (uint)range.high - CONVERT(uint)(values));
#endif
}
