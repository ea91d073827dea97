// Whether it divides.
typedef int Parameters;

INLINE VECTOR(float) join_lanes(VECTOR(INPUT) values, VECTOR(OTHER) others, VECTOR(float) before, Parameters divides) {
    const VECTOR(float) a = CONVERT(float)(values);
    const VECTOR(float) b = CONVERT(float)(others);
    if (!divides) return a * b;
    return b != 0 ? a / b : (VECTOR(float))0;
}
