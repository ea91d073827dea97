// The sign of the material's contrast, and the offset.
typedef float2 Parameters;

INLINE VECTOR(OUTPUT) join_lanes(VECTOR(INPUT) values, VECTOR(OTHER) means, VECTOR(OUTPUT) before, Parameters rule) {
    // The mean of a flat area is rounded, which must not make that stand out.
    const VECTOR(float) least = rule.y + 2e-6f * fabs(means);
    return CONVERT(OUTPUT)((CONVERT(float)(values) - means) * rule.x > least) & (uchar)1;
}
