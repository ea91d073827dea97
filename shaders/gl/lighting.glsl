// Shades the samples that classification.glsl finds.
uniform vec3 iso_colours[2];  // below and above zero

// Below this gradient magnitude there is hardly a surface, so the lighting is uniform.
uniform float steep;

// `sun` is the fraction of the light that is not shadowed.
Shaded lit(Ray ray, vec4 colour, float depth, vec3 slope, float sun) {
    const float strength = length(slope);
    const bool has_normal = strength > 0.0 && !isinf(strength);
    const vec3 normal = has_normal ? faceforward(slope / strength, -ray.to_eye, slope) : ray.to_eye;
    const float ambient = ambient_and_gloss.x;
    const float direct =
        0.68 * sun * max(dot(normal, to_light), 0.0) + 0.36 * mix(0.6, 1.0, sun) * dot(normal, ray.to_eye);
    const float gloss = ambient_and_gloss.y * sun * pow(max(dot(normal, normalize(to_light + ray.to_eye)), 1e-3), 40.0);
    const vec3 even = (ambient + (1.0 - ambient) * 0.76 * mix(0.3, 1.0, sun)) * colour.rgb;
    const vec3 shaded = (ambient + (1.0 - ambient) * direct) * colour.rgb + gloss * colour.a;
    const vec3 mixed = mix(even, shaded, has_normal ? min(strength / steep, 1.0) : 0.0);
    return Shaded(vec4(min(mixed, colour.a), colour.a), normal, depth, 0u);
}

#if HAS_MATTER
// Where a ray enters visible material through a clipped face, that face is the surface.
Shaded lit_scan(Ray ray, vec4 colour, float depth, float sun) {
    const bool is_near_cut = ray.face != vec3(0.0) && (depth - ray.near) * ray.stretch < 4.0 + spacing;
    const int taps = colour.a > 0.0 ? 6 + int(is_near_cut) : 1;
    const vec4 found =
        intensity_mapping.x * probe(intensities, place_at(ray, depth), 1.0, place_at(ray, ray.near), taps);
    const float at_cut = found.w + intensity_mapping.y;
    return lit(ray, colour, depth,
               is_near_cut && at_cut > visible_span.x && at_cut < visible_span.y ? ray.face : found.xyz, sun);
}
#endif

#if HAS_LABELS
// The visible label with the highest weight among the eight nearest voxels. The boundary between two labels is thus
// smooth, and their colours do not mix.
uint label_around(vec3 place, bool is_solid, bool wanted) {
    const ivec3 size = textureSize(labels, 0);
    const vec3 position = place * vec3(size) - 0.5;
    uvec2 rivals = uvec2(0u);
    vec2 weights = vec2(0.0);
    int corner = 0;
    do {
        const ivec3 side = ivec3(corner, corner >> 1, corner >> 2) & 1;
        const uint label = texelFetch(labels, clamp(ivec3(floor(position)) + side, ivec3(0), size - 1), 0).r;
        const vec3 shares = abs(vec3(1 - side) - fract(position)) + 1e-3;
        const float opacity = colour_of_label(label).a;
        const bool counts = HAS_SELECTION == 1 && is_solid ? is_selected(label)
                            : is_solid                     ? opacity == 1.0
                                                           : opacity > 0.0;
        if (counts) {
            const bool is_first = rivals.x == 0u || rivals.x == label;
            if (is_first || rivals.y == 0u) rivals = is_first ? uvec2(label, rivals.y) : uvec2(rivals.x, label);
            weights += vec2(equal(rivals, uvec2(label))) * shares.x * shares.y * shares.z;
        }
    } while (wanted && ++corner < 8 * one);
    return weights.y > weights.x ? rivals.y : rivals.x;
}

// Where the selected label touches others, the coverage has no surface to light.
vec3 selection_slope(vec3 place, bool wanted) {
    const vec3 size = vec3(textureSize(labels, 0));
    vec3 sum = vec3(0.0);
    int tap = 0;
    do {
        const vec3 way = vec3(tap % 5, tap / 5 % 5, tap / 25) - 2.0;
        if (is_selected(textureLod(labels, place + way / size, 0.0).r)) sum += way;
    } while (wanted && ++tap < 125 * one);
    return (sum * size) * to_texture;
}
#endif

// Shades the first surface that a segment enters. An opaque surface takes priority over the others.
Shaded lit_surface(Ray ray, bvec3 entered, Sample front, vec2 depths, float sun) {
    const bool wanted = any(entered);
    const int kind = entered.y ? 1 : entered.x ? 0 : 2;
    const vec3 chosen = vec3(equal(ivec3(kind), ivec3(0, 1, 2)));
    const bool is_cut = dot(front.levels, chosen) >= 0.0 && depths.x == ray.near && ray.face != vec3(0.0);
    if (is_cut) depths.y = depths.x;
    int halving = 0;
    do {
        const float middle = 0.5 * (depths.x + depths.y);
        const bool is_inside = dot(sample_at(place_at(ray, middle)).levels, chosen) >= 0.0;
        depths = is_inside ? vec2(depths.x, middle) : vec2(middle, depths.y);
    } while (wanted && ++halving < 5 * one);

    const vec3 place = place_at(ray, depths.y);
    vec4 colour = vec4(0.0);
    vec3 slope = vec3(0.0);
    uint texel = 0u;
#if IS_ISO
    if (kind == 0) {
        colour = vec4(iso_colours[IS_SIGNED == 1 && intensity_at(place) < iso.x ? 0 : 1], sqrt(share_of_scan(place)));
        slope = 1e6 * intensity_mapping.x * slope_of(intensities, place, 1.0, wanted);
    }
#endif
#if HAS_LABELS
    if (kind > 0) {
        texel = label_around(place, kind == 1, wanted);
        colour = colour_of_label(texel);
        if (kind == 2 && (HAS_SELECTION == 1 || colour.a == 1.0)) colour.a = HAS_SELECTION == 1 ? selection_glass : 0.0;
#if HAS_SELECTION
        if (kind == 1) slope = selection_slope(place, wanted);
        if (kind == 2) slope = slope_of(solid_coverage, place, 2.0, wanted);
#else
        if (kind == 1) slope = slope_of(solid_coverage, place, 2.0, wanted);
#if HAS_GLASS
        if (kind == 2) slope = slope_of(glass_coverage, place, 2.0, wanted);
#endif
#endif
        slope *= 1e3;
    }
#endif
    Shaded shaded =
        lit(ray, wanted ? vec4(colour.rgb, 1.0) * colour.a : vec4(0.0), depths.y, is_cut ? ray.face : slope, sun);
    shaded.texel = texel;
    return shaded;
}
