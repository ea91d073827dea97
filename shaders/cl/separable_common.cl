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

// The `Ending` of separable.hpp. It applies only where KEPT is defined.
typedef struct {
    float weight, keep;
    int squares, takes_root;
} Ending;

// `index` counts vectors of the output.
INLINE Lanes apply_ending(Lanes sums, Ending ending, global const void* kept, long index) {
#ifdef KEPT
    sums *= ending.weight;
    if (ending.squares) sums *= sums;
    if (ending.keep != 0) sums += ending.keep * CONVERT(float)(((global const VECTOR(KEPT)*)kept)[index]);
    if (ending.takes_root) sums = sqrt(sums);
#endif
    return sums;
}

INLINE VECTOR(OUTPUT) to_output(Lanes values) {
#if BETWEEN_IS_FLOAT
    return round_to_output(values);
#else
    return CONVERT(OUTPUT)(values);
#endif
}
