// 1 where a voxel has a label, or if the parameter is set, where it has none.
typedef int Parameters;

INLINE VECTOR(OUTPUT) map_lanes(VECTOR(INPUT) labels, Parameters marks_background) {
    return CONVERT(OUTPUT)((CONVERT(int)(IS_SET(labels)) & 1) ^ marks_background);
}
