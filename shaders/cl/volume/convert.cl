// (value - low) * span / width + start, rounded and saturated. REAL is double where the device has it.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

typedef struct {
    REAL low, span, width, start;
} Parameters;

INLINE VECTOR(OUTPUT) map_lanes(VECTOR(INPUT) values, Parameters line) {
    const VECTOR(REAL) mapped = (CONVERT(REAL)(values) - line.low) * line.span / line.width + line.start;
#if OUTPUT_IS_FLOAT
    return CONVERT(float)(mapped);
#else
    return CONVERT(OUTPUT)(
        rint(mapped == mapped ? clamp(mapped, (VECTOR(REAL))OUTPUT_LOWEST, (VECTOR(REAL))OUTPUT_HIGHEST) : (REAL)0));
#endif
}
