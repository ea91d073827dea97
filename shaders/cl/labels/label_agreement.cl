// The output keeps a label only where the other volume has the same label. If the parameter is set, it also gives way
// to any different label of the input.
typedef int Parameters;

INLINE VECTOR(OUTPUT) join_lanes(VECTOR(INPUT) labels, VECTOR(OTHER) others, VECTOR(OUTPUT) before, Parameters yields) {
    const VECTOR(OUTPUT) agreed = before == others ? before : (VECTOR(OUTPUT))0;
    if (!yields) return agreed;
    return (labels == agreed) | (labels == (VECTOR(INPUT))0) ? agreed : (VECTOR(OUTPUT))0;
}
