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

// Every brick of the box lies within half its span of one of its corners.
bool may_show(vec3 low, vec3 high) {
    const ivec3 first = brick_at(low), span = brick_at(high) - first;
    const int needed = max(max(span.x, span.y), span.z) / 2 + 1;
    int corner = 0, clearance;
    do {
        clearance = clearance_of(first + span * (ivec3(corner, corner >> 1, corner >> 2) & 1));
    } while (clearance >= needed && clearance <= 2 * needed - 1 && ++corner < 8);
    return clearance < needed;
}

void main() {
    const ivec2 tile = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(tile, tile_counts)) || is_opaque(tile)) return;
    Ray corners[4];
    for (int i = 0; i < 4; ++i) aim(vec2(first_pixel + 16 * (tile + ivec2(i & 1, i >> 1))), corners[i]);
    uint shown = 0u;
    for (int slice = 0; slice < slice_count; ++slice) {
        vec3 low = vec3(1e30), high = vec3(-1e30), margin = vec3(0.0);
        for (int i = 0; i < 4; ++i) {
            const vec3 middle = place_at(corners[i], float(first_slice + slice) * spacing);
            low = min(low, middle);
            high = max(high, middle);
            margin = max(margin, 0.5 * spacing * abs(corners[i].way));
        }
        const bool is_in_box =
            all(lessThan(low - 2.0 * margin, box_high)) && all(greaterThan(high + 2.0 * margin, box_low));
        if (is_in_box && may_show(low - margin, high + margin)) shown |= 1u << slice;
    }
    if (shown == 0u) return;
    // Only within a tile does the order matter.
    uint next = atomicAdd(commands[batch].x, uint(bitCount(shown)));
    commands[batch].y = 1u;
    for (; shown != 0u; shown &= shown - 1u) pieces[next++] = uint(tile.x | tile.y << 12 | findLSB(shown) << 24);
}
