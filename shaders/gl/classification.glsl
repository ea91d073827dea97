// Pre-integrated classification of a ray segment. Intensities run from 0 to 1 over the table.
uniform vec4 below_table, above_table;
uniform vec2 visible_span;  // no intensity outside it has any opacity
uniform float scan_opacity;
uniform vec2 iso;  // the intensity of 0 if the values are signed, and the level
uniform float gradient_scale;
uniform vec4 region_bounds[8];  // the middle and half the width in intensity, and both ends in gradient
uniform vec4 region_matter[8];
uniform int region_count;
uniform vec2 gradient_points[16];
uniform int gradient_point_count;

Sample sample_at(vec3 place) {
    Sample own = Sample(0.0, vec3(-1.0));
#if HAS_INTENSITY
    own.intensity = intensity_at(place);
#endif
#if IS_ISO
    own.levels.x = (IS_SIGNED == 1 ? abs(own.intensity - iso.x) : own.intensity) - iso.y;
    if (isnan(own.levels.x)) own.levels.x = -1.0;
#endif
#if HAS_LABELS
    own.levels.y = textureLod(solid_coverage, place, 0.0).r - 0.5;
#endif
#if HAS_SELECTION
    // While a label is selected the others become translucent, so that they cannot hide it.
    own.levels.z = own.levels.y;
    if (!is_selected(textureLod(labels, place, 0.0).r)) own.levels.y = -1.0;
#elif HAS_GLASS
    own.levels.z = textureLod(glass_coverage, place, 0.0).r - 0.5;
#endif
    return own;
}

// Hidden labels remove the scan inside them, including the voxels that they partly fill.
float share_of_scan(vec3 place) {
#if HAS_CUT
    return scan_opacity * (1.0 - smoothstep(0.08, 0.2, textureLod(cut_coverage, place, 0.0).r));
#else
    return scan_opacity;
#endif
}

// Six taps give the gradient in space, per layer, by central differences over `radius` voxels to each side. A seventh
// gives the value at `elsewhere` in w.
vec4 probe(sampler3D field, vec3 place, float radius, vec3 elsewhere, int taps) {
    const vec3 offsets = radius / vec3(textureSize(field, 0));
    vec4 sums = vec4(0.0);
    int tap = 0;
    do {
        const bvec4 is_own = equal(ivec4(tap >> 1), ivec4(0, 1, 2, 3));
        const float side = float(1 - 2 * (tap & 1));
        const vec3 own = is_own.w ? elsewhere : place + mix(vec3(0.0), side * offsets, is_own.xyz);
        sums += mix(vec4(0.0), vec4(side * textureLod(field, own, 0.0).r), is_own);
    } while (++tap < taps);
    return vec4((sums.xyz / (2.0 * offsets)) * to_texture, sums.w);
}

vec3 slope_of(sampler3D field, vec3 place, float radius, bool wanted) {
    return probe(field, place, radius, place, wanted ? 6 : 1).xyz;
}

#if HAS_MATTER
// The mean extinction-weighted colour between two intensities.
layout(binding = FIRST_UNIT + 6) uniform sampler2D transfer_table;

vec4 mean_between(float front, float back) {
    const vec2 side = vec2(textureSize(transfer_table, 0));
    const vec4 within =
        textureLod(transfer_table, (clamp(vec2(front, back), 0.0, 1.0) * (side - 1.0) + 0.5) / side, 0.0);
    const float low = min(front, back), high = max(front, back);
    if (low >= 0.0 && high <= 1.0) return within;
    const vec2 beyond = max(vec2(min(high, 0.0) - low, high - max(low, 1.0)), 0.0) / max(high - low, 1e-20);
    return within + beyond.x * (below_table - within) + beyond.y * (above_table - within);
}

#if HAS_GRADIENTS
// The integral of a tent function that spans -1 to 1.
vec2 tent_integral(vec2 x) {
    x = clamp(x, -1.0, 1.0);
    return x - 0.5 * x * abs(x);
}

vec4 with_gradients(vec4 matter, float front, float back, float gradient) {
    float share = gradient_point_count > 0 ? gradient_points[0].y : 1.0;
    for (int i = 1; i < gradient_point_count; ++i) {
        const vec2 rise = gradient_points[i] - gradient_points[i - 1];
        share += rise.y * clamp((gradient - gradient_points[i - 1].x) / max(rise.x, 1e-20), 0.0, 1.0);
    }
    matter *= share;
    for (int i = 0; i < region_count; ++i) {
        const vec4 bounds = region_bounds[i];
        const vec2 ends = (vec2(min(front, back), max(front, back)) - bounds.x) / bounds.y + vec2(-0.005, 0.005);
        const vec2 integrals = tent_integral(ends);
        const float edge = 0.15 * (bounds.w - bounds.z);
        const float band = (bounds.z > 0.0 ? smoothstep(bounds.z, bounds.z + edge, gradient) : 1.0) *
                           (1.0 - smoothstep(bounds.w - edge, bounds.w, gradient));
        matter += region_matter[i] * band * (integrals.y - integrals.x) / max(ends.y - ends.x, 0.01);
    }
    return matter;
}
#endif

bool is_visible_between(float front, float back) {
    return max(front, back) >= visible_span.x && min(front, back) <= visible_span.y && !isnan(front + back);
}

// The extinction-weighted colour of a segment of the scan, and the extinction in alpha. `place` is its midpoint.
vec4 matter_between(float front, float back, vec3 place, bool wanted) {
    vec4 matter = mean_between(front, back);
#if HAS_GRADIENTS
    const float gradient = length(slope_of(intensities, place, 1.0, wanted)) * gradient_scale;
    matter = with_gradients(matter, front, back, gradient < 1e30 ? gradient : 0.0);
#endif
    return matter;
}
#endif

// The unlit, premultiplied colour of such a segment.
vec4 scan_along(float front, float back, vec3 place, float length_in_layers) {
#if HAS_MATTER
    const bool is_visible = is_visible_between(front, back);
    if (!is_visible) return vec4(0.0);
    const vec4 matter = matter_between(front, back, place, is_visible);
    const float alpha = 1.0 - exp(-matter.a * share_of_scan(place) * length_in_layers);
    return matter.a > 0.0 ? vec4(matter.rgb / matter.a, 1.0) * alpha : vec4(0.0);
#else
    return vec4(0.0);
#endif
}

vec4 scan_between(Ray ray, float front, float back, vec2 depths) {
    return scan_along(front, back, place_at(ray, 0.5 * (depths.x + depths.y)), (depths.y - depths.x) * ray.stretch);
}

// How much light a stretch around one sample stops. `are_labels_opaque` is false for a translucent layer.
float opacity_around(vec3 place, float length_in_layers, bool are_labels_opaque) {
    const Sample own = sample_at(place);
    const float alpha = scan_along(own.intensity, own.intensity, place, length_in_layers).a;
    return (own.levels.y >= 0.0 && are_labels_opaque) || (own.levels.x >= 0.0 && scan_opacity == 1.0) ? 1.0 : alpha;
}

// The centroid of a segment's visible part, from 0 at its front to 1 at its back.
float visible_middle(float front, float back) {
    const vec2 ends = (clamp(vec2(front, back), visible_span.x, visible_span.y) - front) / (back - front);
    return abs(back - front) > 1e-6 ? clamp(0.5 * (ends.x + ends.y), 0.0, 1.0) : 0.5;
}

// Which surfaces a segment enters. An opaque one counts even if an earlier segment missed it.
bvec3 surfaces_entered(Sample front, Sample back, bool is_first) {
    const bvec3 was_outside = lessThan(front.levels, vec3(0.0));
    const bvec3 is_inside = greaterThanEqual(is_first ? max(front.levels, back.levels) : back.levels, vec3(0.0));
    return bvec3(is_inside.x && (was_outside.x || is_first || scan_opacity == 1.0), is_inside.y,
                 is_inside.z && (was_outside.z || is_first));
}
