// (value * scale - low) * slope + start, rounded and saturated. It computes in float-float arithmetic, in which a
// number is the sum of two floats. That gives 48 bits, on devices without doubles too.

typedef VECTOR(float) Lanes;

// `scale` is a power of two, which keeps the others far from overflow.
typedef struct {
    float low[2], slope[2], start[2], scale;
} Parameters;

typedef struct {
    Lanes head, tail;
} Pair;

// Knuth's error-free sum.
INLINE Pair two_sum(Lanes a, Lanes b) {
    const Lanes sum = a + b, share = sum - a;
    return (Pair){sum, (a - (sum - share)) + (b - share)};
}

INLINE Pair plus(Pair a, float head, float tail) {
    const Pair sum = two_sum(a.head, (Lanes)head);
    return two_sum(sum.head, sum.tail + (a.tail + tail));
}

INLINE Pair times(Pair a, float head, float tail) {
    const Lanes product = a.head * head;
    return (Pair){product, multiply_add(head, a.head, -product) + (a.head * tail + a.tail * head)};
}

INLINE Pair scaled(VECTOR(INPUT) values, float scale) {
#if INPUT_BYTES == 4 && !INPUT_IS_FLOAT
    return two_sum(CONVERT(float)(values & ~(INPUT)255) * scale, CONVERT(float)(values & (INPUT)255) * scale);
#else
    return (Pair){CONVERT(float)(values) * scale, (Lanes)0};
#endif
}

#if !OUTPUT_IS_FLOAT
#if OUTPUT_BYTES < 4
#define WHOLE int
#else
#define WHOLE long
#endif

// What lies within `error` of a tie counts as one, and goes to the even side.
INLINE VECTOR(OUTPUT) rounded(Pair number, Lanes error) {
    const Lanes whole = rint(number.head), rest = (number.head - whole) + number.tail;
    const Lanes step = rint(rest), fraction = rest - step;
    const VECTOR(WHOLE) nearest = CONVERT(WHOLE)(whole) + CONVERT(WHOLE)(step);
    const Lanes away = fraction >= 0.5f - error ? (Lanes)1 : fraction <= error - 0.5f ? (Lanes)-1 : (Lanes)0;
    return JOIN(CONVERT(OUTPUT), _sat)(nearest + CONVERT(WHOLE)(away) * (nearest & (WHOLE)1));
}
#endif

INLINE VECTOR(OUTPUT) map_lanes(VECTOR(INPUT) values, Parameters line) {
    const Pair value = scaled(values, line.scale);
    const Pair product = times(plus(value, -line.low[0], -line.low[1]), line.slope[0], line.slope[1]);
    const Pair exact = plus(product, line.start[0], line.start[1]);
    // Pairs turn infinity into NaN.
    const Lanes rough = (value.head - line.low[0]) * line.slope[0];
#if OUTPUT_IS_FLOAT
    return exact.head == exact.head ? exact.head : rough;
#else
    const Lanes far = 2.0f * OUTPUT_HIGHEST;
    const VECTOR(int) is_near = fabs(exact.head) < far;
    const Lanes side = exact.head == exact.head ? exact.head : rough;
    const Lanes beyond = side > 0 ? far : side < 0 ? -far : (Lanes)0;
    return rounded((Pair){is_near ? exact.head : beyond, is_near ? exact.tail : (Lanes)0},
                   is_near ? 0x1p-46f * fabs(product.head) : (Lanes)0);
#endif
}
