// The flags that change.
typedef int Parameters;

INLINE VECTOR(OUTPUT) map_lanes(VECTOR(INPUT) flags, Parameters toggled) {
    return CONVERT(OUTPUT)(CONVERT(int)(flags) ^ toggled);
}
