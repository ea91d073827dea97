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

// The arithmetic supplies these: the conversion of a value that was just loaded, and the filters of radius 0 and 1.
INLINE Lanes admit(Lanes values);
INLINE Lanes filter_alone(Lanes values, constant float* taps);
INLINE Lanes filter_three(Lanes before, Lanes own, Lanes after, constant float* taps);

INLINE Lanes from_input(VECTOR(INPUT) values) {
    return admit(CONVERT(WORK)(values));
}

// A filter along z that is short enough to be fused into the loading of the voxels.
typedef struct {
    int slices;         // 1 or 3; or 0, where z has had its own pass
    long below, above;  // in vectors
    constant float* taps;
} Fusion;

INLINE Fusion fusion_at(int slice, int slices, Shape shape, constant float* taps) {
    const long plane = (long)shape.pitch * shape.y / LANES;
    return (Fusion){slices, slice > 0 ? -plane : 0, slice + 1 < shape.z ? plane : 0, taps};
}

INLINE Lanes read_fused(global const VECTOR(INPUT)* values, Fusion z) {
    const Lanes own = from_input(*values);
    if (z.slices == 0) return own;
    if (z.slices == 1) return filter_alone(own, z.taps);
    return filter_three(from_input(values[z.below]), own, from_input(values[z.above]), z.taps);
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
    if (ending.keep != 0)
        sums = multiply_add(ending.keep, CONVERT(float)(((global const VECTOR(KEPT)*)kept)[index]), sums);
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
