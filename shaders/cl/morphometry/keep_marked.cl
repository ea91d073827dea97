// The mark of the voxels that keep their value.
typedef int Parameters;

INLINE VECTOR(float) join_lanes(VECTOR(float) values, VECTOR(uchar) marks, VECTOR(float) before, Parameters kept) {
    return CONVERT(int)(marks) == kept ? values : (VECTOR(float))0;
}
