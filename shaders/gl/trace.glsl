// Follows a ray front to back until it is opaque. The depth, normal and texel are those of what counts most.

// Faint segments are lit together, up to so much of the pixel, or so many of them.
const float weight_per_light = 0.06;
const int segments_per_light = 8;

void add(inout Shaded sum, inout float heaviest, Shaded part) {
    const vec4 colour = (1.0 - sum.colour.a) * part.colour;
    part.colour = sum.colour + colour;
    if (colour.a > heaviest) sum = part;
    sum.colour = part.colour;
    heaviest = max(heaviest, colour.a);
}

Shaded trace(Ray ray) {
    Shaded sum = Shaded(vec4(0.0), vec3(0.0), 0.0, 0u);
    if (ray.far <= ray.near) return sum;
    float heaviest = 0.0;

    const int end = segment_at(ray, ray.far) + 1;
    int segment = segment_at(ray, ray.near);
    do {
        int clearance;
        do {
            const ivec3 brick = brick_of_segment(ray, segment);
            clearance = clearance_of(brick);
            if (clearance > 0) segment = segment_beyond(ray, segment, brick, clearance);
        } while (clearance > 0 && segment < end);
        if (segment >= end) break;

        vec2 depths = vec2(depth_of(ray, segment));
        Sample front, back = sample_at(place_at(ray, depths.y));
        vec4 unlit = vec4(0.0);
        vec2 most = vec2(0.0);  // the largest opacity among them, and its depth
        bvec3 entered;
        const int pause = min(segment + segments_per_light, end);
        do {
            depths = vec2(depths.y, depth_of(ray, ++segment));
            front = back;
            back = sample_at(place_at(ray, depths.y));
            const float depth = mix(depths.x, depths.y, visible_middle(front.intensity, back.intensity));
            const vec4 own = scan_between(front.intensity, back.intensity, place_at(ray, depth),
                                          (depths.y - depths.x) * ray.stretch);
            unlit += (1.0 - unlit.a) * own;
            if (own.a > most.x) most = vec2(own.a, depth);
            entered = surfaces_entered(front, back, depths.x == ray.near);
        } while (segment < pause && (1.0 - sum.colour.a) * unlit.a < weight_per_light && !any(entered));
#if HAS_INTENSITY && !IS_ISO
        if (unlit.a > 0.0) add(sum, heaviest, lit_scan(ray, unlit, most.y, 1.0));
#endif
#if HAS_LABELS || IS_ISO
        if (any(entered)) add(sum, heaviest, lit_surface(ray, entered, front, depths, 1.0));
#endif
    } while (segment < end && sum.colour.a <= 0.996);
    return sum;
}
