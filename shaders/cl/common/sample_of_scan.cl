// The lowest and the highest value of padding.
typedef float2 Parameters;

INLINE VECTOR(OUTPUT) map_lanes(VECTOR(INPUT) values, Parameters padding) {
    const VECTOR(int) is_padding = (CONVERT(float)(values) >= padding.x) & (CONVERT(float)(values) <= padding.y);
    return CONVERT(OUTPUT)((~is_padding & NOT_PADDING) | NOT_MASKED | WITHIN_BORDER);
}
