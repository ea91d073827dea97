// Empty-space skipping: for each brick, the Chebyshev distance in bricks to the nearest visible one. A brick's range
// also bounds all samples within half a voxel of it, so testing the midpoint of a segment decides for the whole
// segment.
layout(binding = FIRST_UNIT + 8) uniform usampler3D clearances;
uniform vec3 bricks_per_unit;

ivec3 brick_at(vec3 place) {
    return clamp(ivec3(place * bricks_per_unit), ivec3(0), textureSize(clearances, 0) - 1);
}

int clearance_of(ivec3 brick) {
    return skips ? int(texelFetch(clearances, brick, 0).r) : 0;
}

ivec3 brick_of_segment(Ray ray, int segment) {
    return brick_at(place_at(ray, clamp((float(segment) + 0.5 - ray.shift) * spacing, ray.near, ray.far)));
}

// The first segment after `segment` that lies beyond a cube of bricks.
int segment_beyond(Ray ray, int segment, ivec3 brick, int clearance) {
    const vec3 corner = vec3(brick + mix(ivec3(1 - clearance), ivec3(clearance), greaterThan(ray.way, vec3(0.0))));
    const vec3 exits = (corner / bricks_per_unit - ray.origin) / ray.way;
    return max(segment + 1, segment_at(ray, min(min(exits.x, exits.y), exits.z) + 0.5 * spacing));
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

// A bit for each of `count` slices that may show anything within a box, between the rays of a tile's corners.
uint shown_slices(Ray corners[4], int first, int count, vec3 lowest, vec3 highest) {
    uint shown = 0u;
    for (int slice = 0; slice < count; ++slice) {
        vec3 low = vec3(1e30), high = vec3(-1e30), margin = vec3(0.0);
        for (int i = 0; i < 4; ++i) {
            const vec3 middle = place_at(corners[i], float(first + slice) * spacing);
            low = min(low, middle);
            high = max(high, middle);
            margin = max(margin, 0.5 * spacing * abs(corners[i].way));
        }
        const bool is_in_box =
            all(lessThan(low - 2.0 * margin, highest)) && all(greaterThan(high + 2.0 * margin, lowest));
        if (is_in_box && may_show(low - margin, high + margin)) shown |= 1u << slice;
    }
    return shown;
}
