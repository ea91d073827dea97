// The bounds are in the voxels' own type, so the comparison is exact.
typedef struct {
    INPUT low, high;
} Parameters;

INLINE VECTOR(uchar) map_lanes(VECTOR(INPUT) values, Parameters bounds) {
    return CONVERT(uchar)((values >= bounds.low) & (values <= bounds.high)) & (uchar)1;
}
