// Ray casting: composites front to back until the ray is opaque. The depth, normal and texel come from the largest
// contribution.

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
        float most = 0.0;
        vec4 of_most = vec4(0.0);  // the depths and intensities at the ends of the most opaque segment
        bvec3 entered;
        const int pause = min(segment + segments_per_light, end);
        do {
            depths = vec2(depths.y, depth_of(ray, ++segment));
            front = back;
            back = sample_at(place_at(ray, depths.y));
            const vec4 own = scan_between(ray, front.intensity, back.intensity, depths);
            unlit += (1.0 - unlit.a) * own;
            if (own.a > most) of_most = vec4(depths, front.intensity, back.intensity);
            most = max(most, own.a);
            entered = surfaces_entered(front, back, depths.x == ray.near);
        } while (segment < pause && (1.0 - sum.colour.a) * unlit.a < weight_per_light && !any(entered));
#if HAS_MATTER
        if (unlit.a > 0.0)
            add(sum, heaviest,
                lit_scan(ray, unlit, mix(of_most.x, of_most.y, visible_middle(of_most.z, of_most.w)), 1.0));
#endif
#if HAS_LABELS || IS_ISO
        if (any(entered)) add(sum, heaviest, lit_surface(ray, entered, front, depths, 1.0));
#endif
    } while (segment < end && sum.colour.a <= 0.996);
    return sum;
}
