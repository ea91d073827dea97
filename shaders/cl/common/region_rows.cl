// The span of a row that lies in the region. `zw` holds its inner span, whose voxels have no face on the border.
INLINE int4 row_within(global const int4* region, int y, int z) {
    const int4 depth = region[0];
    const int4 row = region[1 + y];
    return (int4)(z >= depth.x && z < depth.y ? row.xy : (int2)0, z >= depth.z && z < depth.w ? row.zw : (int2)0);
}
