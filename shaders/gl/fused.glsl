// Intermixes layers sample by sample. Within a segment their extinctions add up, and each gives its colour in
// proportion to its own. EACH_LAYER calls a function of fused_layer.glsl for every layer.

// Passes one segment. Returns whether the group goes on: whether it has met no surface, and is still faint.
bool pass_segment(int segment, inout float transmittance) {
    float optical_depth = 0.0, most_unlit = 0.0;
    bool has_surface = false;
    EACH_LAYER(classify, (segment, optical_depth, has_surface));
    const float absorbed = transmittance * (1.0 - exp(-optical_depth));
    const float weight = absorbed / max(optical_depth, 1e-20);
    EACH_LAYER(absorb, (weight, most_unlit));
    transmittance -= absorbed;
    return !has_surface && most_unlit < weight_per_light;
}

void light_group(float transmittance, float sun, inout Shaded sum, inout float heaviest) {
    EACH_LAYER(add_scan, (sun, sum, heaviest));
    Shaded surfaces = Shaded(vec4(0.0), vec3(0.0), 0.0, 0u);
    EACH_LAYER(add_surface, (sun, surfaces));
    surfaces.colour *= transmittance;
    contribute(sum, heaviest, surfaces);
}

vec4 fused_slice(Ray ray, int segment, float sun) {
    Shaded sum = Shaded(vec4(0.0), vec3(0.0), 0.0, 0u);
    float heaviest = 0.0, transmittance = 1.0;
    EACH_LAYER(start_march, (ray));
    EACH_LAYER(jump_to, (segment));
    EACH_LAYER(start_group, (segment + 1));
    pass_segment(segment, transmittance);
    // A loop of one round: without it, llvmpipe's time to compile grows exponentially with the layers of labels.
    int rounds = 0;
    do {
        light_group(transmittance, sun, sum, heaviest);
    } while (++rounds < one);
    return sum.colour;
}

float joint_opacity_around(vec3 place, float length_in_layers) {
    float light = 1.0;
    EACH_LAYER(attenuate, (place, length_in_layers, light));
    return 1.0 - light;
}

Shaded trace(Ray ray) {
    Shaded sum = Shaded(vec4(0.0), vec3(0.0), 0.0, 0u);
    if (ray.far <= ray.near) return sum;
    float heaviest = 0.0;
    EACH_LAYER(start_march, (ray));
#if IS_PROJECTION
    EACH_LAYER(add_projection, (sum, heaviest));
    // The colours add up as light does, and are just as opaque as they need to be.
    const vec3 colour = min(sum.colour.rgb, 1.0);
    sum.colour = vec4(colour, max(max(colour.r, colour.g), max(colour.b, heaviest)));
#else
    int segment = 0;
    do {
        int first = never;
        EACH_LAYER(seek, (segment, first));
        if (first == never) break;
        segment = first;
        const int pause = segment + segments_per_light;
        EACH_LAYER(start_group, (pause));
        float transmittance = 1.0 - sum.colour.a;
        bool goes_on;
        do {
            goes_on = pass_segment(segment, transmittance);
        } while (++segment < pause && goes_on);
        light_group(transmittance, 1.0, sum, heaviest);
    } while (sum.colour.a <= 0.996);
#endif
    return sum;
}
