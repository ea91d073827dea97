// The proxy geometry of a batch of slices: the tiles of the picture in which they may show anything.
layout(local_size_x = 8, local_size_y = 4) in;
layout(binding = 9) uniform sampler2D frame;
layout(std430, binding = 0) buffer Commands {
    uvec4 commands[];
};
layout(std430, binding = 1) writeonly buffer Pieces {
    uint pieces[];
};
layout(std430, binding = 2) buffer Progress {
    int opaque_pixels[];  // of each tile, from its first on
};
uniform ivec2 tile_counts;
uniform int first_slice, slice_count, batch;

bool is_opaque(ivec2 tile) {
    const int index = tile.x + tile_counts.x * tile.y;
    int done = opaque_pixels[index];
    while (done < 256 && texelFetch(frame, 16 * tile + ivec2(done & 15, done >> 4), 0).a > 0.996) ++done;
    opaque_pixels[index] = done;
    return done == 256;
}

void main() {
    const ivec2 tile = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(tile, tile_counts)) || is_opaque(tile)) return;
    Ray corners[4];
    for (int i = 0; i < 4; ++i) aim(vec2(first_pixel + 16 * (tile + ivec2(i & 1, i >> 1))), corners[i]);
#if IS_FUSED
    uint shown = 0u;
    EACH_LAYER(add_shown_slices, (corners, first_slice, slice_count, shown));
#else
    uint shown = shown_slices(corners, first_slice, slice_count, box_low, box_high);
#endif
    if (shown == 0u) return;
    // Only within a tile does the order matter.
    uint next = atomicAdd(commands[batch].x, uint(bitCount(shown)));
    commands[batch].y = 1u;
    for (; shown != 0u; shown &= shown - 1u) pieces[next++] = uint(tile.x | tile.y << 12 | findLSB(shown) << 24);
}
