// The flags that a voxel keeps where the mask removes it.
typedef int Parameters;

INLINE VECTOR(OUTPUT) join_lanes(VECTOR(INPUT) flags, VECTOR(OTHER) mask, VECTOR(OUTPUT) before, Parameters kept) {
    return CONVERT(OUTPUT)(CONVERT(int)(flags) & (CONVERT(int)(IS_SET(mask)) | kept));
}
