// The nearest value of the type OUTPUT. NaN gives the integer 0.

typedef int Parameters;

INLINE VECTOR(OUTPUT) map_lanes(VECTOR(INPUT) values, Parameters unused) {
#if INPUT_IS_FLOAT || OUTPUT_IS_FLOAT
    return round_to_output(CONVERT(float)(values));
#else
    return JOIN(CONVERT(OUTPUT), _sat)(values);
#endif
}
