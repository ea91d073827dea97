// Arithmetic on two volumes. EXACT is a type that holds the sum of any two of their values, or else float.

typedef int Parameters;
enum { ADD, SUBTRACT, LOWER, HIGHER, BOTH, EITHER };

INLINE VECTOR(OUTPUT) join_lanes(VECTOR(INPUT) values, VECTOR(OTHER) others, VECTOR(OUTPUT) before,
                                 Parameters operation) {
    const VECTOR(EXACT) a = CONVERT(EXACT)(values);
    const VECTOR(EXACT) b = CONVERT(EXACT)(others);
    VECTOR(EXACT) results;
    if (operation == ADD) {
        results = a + b;
    } else if (operation == SUBTRACT) {
        results = a - b;
    } else if (operation == LOWER) {
        results = (b < a) | (a != a) ? b : a;
    } else if (operation == HIGHER) {
        results = (b > a) | (a != a) ? b : a;
    } else if (operation == BOTH) {
        results = CONVERT(EXACT)(CONVERT(char)(IS_SET(a) & IS_SET(b)) & (char)1);
    } else {
        results = CONVERT(EXACT)(CONVERT(char)(IS_SET(a) | IS_SET(b)) & (char)1);
    }
#if EXACT_IS_FLOAT
    return round_to_output(results);
#else
    return JOIN(CONVERT(OUTPUT), _sat)(results);
#endif
}
