// A separable distance transform: one pass marks the visible bricks, and three more measure the distance to them along
// each axis.
layout(local_size_x = 16, local_size_y = 4) in;
layout(binding = 8) uniform usampler3D before;
layout(binding = 10) uniform sampler3D intensity_ranges;  // all lows, and then all highs
layout(binding = 11) uniform sampler3D coverage_ranges;
layout(binding = 0, r8ui) writeonly uniform uimage3D clearances;
uniform int axis;
uniform vec2 visible[16];  // of the intensities' texels
uniform int visible_count;
uniform bool has_labels;
uniform vec3 coverage_bricks;  // for each brick here; the two textures may be reduced differently

const int farthest = 16;

bool is_visible(ivec3 brick, ivec3 count) {
    bool found = false;
    if (visible_count > 0) {
        const float low = texelFetch(intensity_ranges, brick, 0).r;
        const float high = texelFetch(intensity_ranges, brick + ivec3(0, 0, count.z), 0).r;
        for (int i = 0; i < visible_count; ++i) found = found || (high >= visible[i].x && low <= visible[i].y);
    }
    if (!has_labels) return found;
    const ivec3 size = textureSize(coverage_ranges, 0) / ivec3(1, 1, 2);
    const ivec3 first = min(ivec3(vec3(brick) * coverage_bricks), size - 1);
    const ivec3 span = max(min(ivec3(ceil(vec3(brick + 1) * coverage_bricks)), size) - first, 1);
    for (int i = 0; i < span.x * span.y * span.z; ++i) {
        const ivec3 offset = ivec3(i % span.x, i / span.x % span.y, i / span.x / span.y + size.z);
        found = found || texelFetch(coverage_ranges, first + offset, 0).r >= 0.5;
    }
    return found;
}

void main() {
    const ivec3 brick = ivec3(gl_GlobalInvocationID);
    const ivec3 count = imageSize(clearances);
    if (any(greaterThanEqual(brick, count))) return;
#if MARKS
    const int clearance = is_visible(brick, count) ? 0 : farthest;
#else
    const ivec3 unit = ivec3(equal(ivec3(axis), ivec3(0, 1, 2)));
    int clearance = int(texelFetch(before, brick, 0).r);
    for (int way = 1; way < clearance; ++way) {
        const uint nearer = min(texelFetch(before, max(brick - way * unit, 0), 0).r,
                                texelFetch(before, min(brick + way * unit, count - 1), 0).r);
        clearance = min(clearance, max(way, int(nearer)));
    }
#endif
    imageStore(clearances, brick, uvec4(clearance));
}
