// From a voxel's indices to those of the slices as they were stored.
typedef struct {
    float origin[3];
    float steps[3][3];
    float last[3];
} ScannedBox;

// Marks the voxels that straightening has added as padding. Those that lie more than `rim` beyond the outermost stored
// voxels are a border.
kernel void mark_unscanned(global uchar* flags, Shape shape, long voxels, int first_x, int first_y, int first_z,
                           ScannedBox box, float rim) {
    FOR_EACH (i, voxels) {
        const float3 at = convert_float3(locate(i, shape.pitch, shape.y) + (int3)(first_x, first_y, first_z));
        int cleared = 0;
        UNROLL for (int axis = 0; axis < 3; ++axis) {
            const float stored =
                box.origin[axis] + at.x * box.steps[0][axis] + at.y * box.steps[1][axis] + at.z * box.steps[2][axis];
            // Halfway between two voxels, the nearest is the higher one.
            const float beyond = max(-stored - 1e-3f, stored - box.last[axis] + 1e-3f);
            cleared |= (beyond > 0.5f ? NOT_PADDING : 0) | (beyond > rim ? WITHIN_BORDER : 0);
        }
        flags[i] &= ~cleared;
    }
}
