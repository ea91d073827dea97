// An affine map from the voxel indices of one grid to those of another.

typedef struct {
    float origin[3];
    float steps[3][3];
} Mapping;

INLINE float mapped(const Mapping* mapping, int axis, int x, int y, int z) {
    const float along_row = fma((float)x, mapping->steps[0][axis], mapping->origin[axis]);
    return fma((float)z, mapping->steps[2][axis], fma((float)y, mapping->steps[1][axis], along_row));
}

INLINE float3 mapped_point(const Mapping* mapping, int3 at) {
    return (float3)(mapped(mapping, 0, at.x, at.y, at.z), mapped(mapping, 1, at.x, at.y, at.z),
                    mapped(mapping, 2, at.x, at.y, at.z));
}
