// Empty-space skipping: for each brick, the Chebyshev distance in bricks to the nearest visible one. A brick's range
// also bounds all samples within half a voxel of it, so testing the midpoint of a segment decides for the whole
// segment.
layout(binding = 8) uniform usampler3D clearances;
uniform vec3 bricks_per_unit;
uniform bool skips;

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
