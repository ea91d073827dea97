// A voxel that lacks these flags becomes 0.
typedef int Parameters;

INLINE VECTOR(OUTPUT) join_lanes(VECTOR(INPUT) values, VECTOR(OTHER) flags, VECTOR(OUTPUT) before, Parameters needed) {
    return CONVERT(INPUT_TRUTH)((CONVERT(int)(flags) & needed) == needed) ? values : (VECTOR(INPUT))0;
}
