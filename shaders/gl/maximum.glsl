// Maximum intensity projection: finds the largest intensity along a ray, or the largest magnitude for signed values.
// Intensities run from 0 to 1 over the range of the projection.
#if DECLARES(HAS_INTENSITY)
layout(binding = FIRST_UNIT + 10) uniform sampler3D brick_ranges;  // all lows, and then all highs
uniform vec4 projection_colours[17];                               // premultiplied, for evenly spaced intensities

float strength_of(float intensity) {
    return IS_SIGNED == 1 ? abs(2.0 * intensity - 1.0) : intensity;
}

float strongest_in(ivec3 brick) {
    const ivec3 high = brick + ivec3(0, 0, textureSize(clearances, 0).z);
    const vec2 range =
        vec2(texelFetch(brick_ranges, brick, 0).r, texelFetch(brick_ranges, high, 0).r) * intensity_mapping.x +
        intensity_mapping.y;
    return !skips ? 1e30 : max(IS_SIGNED == 1 ? strength_of(range.x) : 0.0, strength_of(range.y));
}

Shaded trace(Ray ray) {
    Shaded found = Shaded(vec4(0.0), ray.to_eye, 0.0, 0u);
    if (ray.far <= ray.near) return found;
    float best = 0.0, best_intensity = 1.0;
    const int end = segment_at(ray, ray.far) + 1;
    int segment = segment_at(ray, ray.near);
    do {
        int pause;
        bool is_faint;
        do {
            const ivec3 brick = brick_of_segment(ray, segment);
            const int clearance = clearance_of(brick);
            pause = min(segment_beyond(ray, segment, brick, max(clearance, 1)), end);
            is_faint = clearance > 0 || strongest_in(brick) <= best;
            if (is_faint) segment = pause;
        } while (is_faint && segment < end);
        if (is_faint) break;
        // Two samples for each segment, since a peak is narrow.
        int sample_index = 2 * segment;
        do {
            const float depth = clamp((0.5 * float(sample_index) + 0.25 - ray.shift) * spacing, ray.near, ray.far);
            const float intensity = intensity_at(place_at(ray, depth));
            const float strength = strength_of(intensity) * share_of_scan(place_at(ray, depth));
            if (strength > best) {
                best = strength;
                best_intensity = intensity;
                found.depth = depth;
            }
        } while (++sample_index < 2 * pause);
        segment = pause;
    } while (segment < end && best < 1.0);
    best = min(best, 1.0);
    const float entry = 16.0 * (IS_SIGNED == 1 ? 0.5 + (best_intensity < 0.5 ? -0.5 : 0.5) * best : best);
    const int below = min(int(entry), 15);
    found.colour = mix(projection_colours[below], projection_colours[below + 1], entry - float(below));
    return found;
}
#endif
