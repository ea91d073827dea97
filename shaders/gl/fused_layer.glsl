// The share of one layer in the work of fused.glsl.
uniform mat4 from_main;            // between texture coordinates
uniform vec3 kept_low, kept_high;  // bound what the crop box leaves of the layer
uniform float label_opacity;

March march;

Ray in_layer(Ray ray) {
    ray.origin = (from_main * vec4(ray.origin, 1.0)).xyz;
    ray.way = mat3(from_main) * ray.way;
    return ray;
}

void add_shown_slices(Ray corners[4], int first, int count, inout uint shown) {
#if HAS_INTENSITY || HAS_LABELS
    for (int i = 0; i < 4; ++i) corners[i] = in_layer(corners[i]);
    shown |= shown_slices(corners, first, count, kept_low, kept_high);
#endif
}

void start_march(Ray shared_ray) {
    Ray ray = in_layer(shared_ray);
    ray.way = mix(ray.way, vec3(1e-15), lessThan(abs(ray.way), vec3(1e-15)));
    const vec3 to_low = -ray.origin / ray.way;
    const vec3 to_high = (1.0 - ray.origin) / ray.way;
    const vec3 entries = min(to_low, to_high);
    const vec3 exits = max(to_low, to_high);
    const float entry = max(max(entries.x, entries.y), entries.z);
    if (entry > ray.near) {
        ray.near = entry;
        ray.face = normalize((-sign(ray.way) * vec3(equal(entries, vec3(entry)))) * to_texture);
    }
    ray.far = min(min(exits.x, exits.y), min(exits.z, ray.far));
    const bool is_met = ray.far > ray.near && (HAS_INTENSITY == 1 || HAS_LABELS == 1);
    const Sample none = Sample(0.0, vec3(-1.0));
    march = March(ray, is_met ? -1 : never, segment_at(ray, ray.far) + 1, vec2(0.0), none, none, vec4(0.0),
                  bvec3(false), vec4(0.0), 0.0, vec4(0.0));
}

// Lowers `first` to the layer's next segment that may be visible. Each layer leaps through its own bricks, so moving
// one rebuilds nothing.
void seek(int segment, inout int first) {
#if HAS_INTENSITY || HAS_LABELS
    if (march.next < segment) {
        segment = max(segment, segment_at(march.ray, march.ray.near));
        int clearance;
        do {
            const ivec3 brick = brick_of_segment(march.ray, segment);
            clearance = clearance_of(brick);
            if (clearance > 0) segment = segment_beyond(march.ray, segment, brick, clearance);
        } while (clearance > 0 && segment < march.end);
        march.next = segment < march.end ? segment : never;
    }
    first = min(first, march.next);
#endif
}

// For slicing, whose proxy geometry has done the skipping.
void jump_to(int segment) {
    if (march.next != never && depth_of(march.ray, segment + 1) > depth_of(march.ray, segment)) {
        march.next = segment;
    } else {
        march.next = never;
    }
}

void start_group(int pause) {
    march.unlit = vec4(0.0);
    march.most = 0.0;
    if (march.next >= pause) return;
    march.depths.y = depth_of(march.ray, march.next);
    march.back = sample_at(place_at(march.ray, march.depths.y));
}

void classify(int segment, inout float optical_depth, inout bool has_surface) {
    march.matter = vec4(0.0);
    march.entered = bvec3(false);
    if (segment < march.next || segment >= march.end) return;
    const vec2 depths = vec2(march.depths.y, depth_of(march.ray, segment + 1));
    march.depths = depths;
    march.front = march.back;
    march.back = sample_at(place_at(march.ray, depths.y));
#if HAS_MATTER
    const float front = march.front.intensity, back = march.back.intensity;
    const bool is_visible = is_visible_between(front, back);
    if (is_visible) {
        const vec3 place = place_at(march.ray, 0.5 * (depths.x + depths.y));
        march.matter = matter_between(front, back, place, is_visible) *
                       (share_of_scan(place) * (depths.y - depths.x) * march.ray.stretch);
        optical_depth += march.matter.a;
        if (march.matter.a > march.most) march.of_most = vec4(depths, front, back);
        march.most = max(march.most, march.matter.a);
    }
#endif
#if HAS_LABELS || IS_ISO
    const bool is_first = depths.x == march.ray.near;
    if (depths.y > depths.x) march.entered = surfaces_entered(march.front, march.back, is_first);
    // The ray goes on within a translucent layer's labels, whose surface must count only once.
    march.entered.y = march.entered.y && (label_opacity == 1.0 || is_first || march.front.levels.y < 0.0);
    has_surface = has_surface || any(march.entered);
#endif
}

void absorb(float weight, inout float most_unlit) {
#if HAS_MATTER
    march.unlit += weight * march.matter;
    most_unlit = max(most_unlit, march.unlit.a);
#endif
}

void add_scan(float sun, inout Shaded sum, inout float heaviest) {
#if HAS_MATTER
    if (march.unlit.a > 0.0) {
        const float depth = mix(march.of_most.x, march.of_most.y, visible_middle(march.of_most.z, march.of_most.w));
        contribute(sum, heaviest, lit_scan(march.ray, march.unlit, depth, sun));
    }
#endif
}

// Joins the surfaces of one segment in the order of their depths. Of two in the same place, the upper layer's shows.
void add_surface(float sun, inout Shaded surfaces) {
#if HAS_LABELS || IS_ISO
    if (!any(march.entered)) return;
    Shaded own = lit_surface(march.ray, march.entered, march.front, march.depths, sun);
    if (own.texel != 0u) own.colour *= label_opacity;
    // Only the main labels can be picked.
    if (LAYER_INDEX != 0) own.texel = 0u;
    const bool is_nearer = own.depth <= surfaces.depth || surfaces.colour.a == 0.0;
    const vec4 front = is_nearer ? own.colour : surfaces.colour;
    const vec4 behind = (1.0 - front.a) * (is_nearer ? surfaces.colour : own.colour);
    if (is_nearer == (front.a >= behind.a)) surfaces = own;
    surfaces.colour = front + behind;
#endif
}

void attenuate(vec3 place, float length_in_layers, inout float light) {
    place = (from_main * vec4(place, 1.0)).xyz;
    if (place == clamp(place, 0.0, 1.0)) light *= 1.0 - opacity_around(place, length_in_layers, label_opacity == 1.0);
}

#if IS_PROJECTION
void add_projection(inout Shaded sum, inout float heaviest) {
#if HAS_INTENSITY
    contribute(sum, heaviest, trace(march.ray));
#endif
}
#endif
