// Labels the voxels that are still unlabelled and at which the first volume exceeds the second by the contrast.

typedef struct {
    long whole_contrast;
    float contrast;
    int label;
} Parameters;

INLINE VECTOR(uchar) join_lanes(VECTOR(INPUT) upper, VECTOR(OTHER) lower, VECTOR(uchar) before, Parameters scale) {
#if INPUT_IS_FLOAT
    const VECTOR(char) changed = CONVERT(char)(upper - lower >= scale.contrast);
#else
    const VECTOR(char) changed = CONVERT(char)(CONVERT(long)(upper) - CONVERT(long)(lower) >= scale.whole_contrast);
#endif
    if (scale.label == 1) before = 0;
    return changed & (before == (uchar)0) ? (VECTOR(uchar))scale.label : before;
}
