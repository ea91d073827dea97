// Classification and lighting of one sample. Lengths are in layers: see opacity_layer_share.

layout(binding = 4) uniform sampler2D transfer_table;
uniform mat3 eye_to_texture;
uniform vec3 voxel;  // its size in texture coordinates
uniform float scan_opacity;
uniform float face_depth;
uniform vec2 visible_texels;  // no texel of the intensities outside this range has any opacity
uniform int probe_taps = 7;

const float label_extinction = 6.0;
const float steep = 0.01;

// The gradient of a field in texture coordinates, and in w its value. Outside `visible` only the value is taken.
// Software renderers run both sides of every branch, but they do leave a loop early, unless it is unrolled.
vec4 probe(sampler3D field, vec3 place, vec2 visible) {
    vec4 sums = vec4(0.0);
    for (int tap = 0; tap < probe_taps; ++tap) {
        const vec4 weight = vec4(equal(ivec4((tap + 1) >> 1), ivec4(1, 2, 3, 0))) * float(1 - 2 * (tap & 1));
        const float value = textureLod(field, place + weight.xyz * voxel, 0.0).r;
        sums += mix(vec4(0.0), weight * value, notEqual(weight, vec4(0.0)));
        if (!(sums.w >= visible.x && sums.w <= visible.y)) break;
    }
    return vec4(sums.xyz / (2.0 * voxel), sums.w);
}

// `slope` is the gradient as the eye sees it. Where it is well below `steep` there is no surface, and light is even.
vec3 lit(vec3 colour, vec3 slope, vec3 to_eye) {
    const float strength = length(slope);
    if (!(strength > 0.0) || isinf(strength)) return 0.8 * colour;
    const vec3 normal = faceforward(slope / strength, -to_eye, slope);
    const vec3 to_light = normalize(vec3(-0.45, 0.55, 0.7));
    const float diffuse = 0.16 + 0.58 * max(dot(normal, to_light), 0.0) + 0.30 * dot(normal, to_eye);
    const float gloss = 0.16 * pow(max(dot(normal, normalize(to_light + to_eye)), 0.0), 40.0);
    return mix(0.8 * colour, diffuse * colour + gloss, min(strength / steep, 1.0));
}

// Where a ray has just entered the volume the data is cut open, and the volume's face is the surface.
vec3 face_slope(vec3 place, vec3 to_eye) {
    const vec3 back = place + eye_to_texture * to_eye * face_depth;
    return (step(back, vec3(0.0)) - step(1.0, back)) / voxel;
}

// The smooth surface of a label also passes through voxels just outside it. They take the colour from within.
vec4 label_near(vec3 place, vec3 inward, bool wanted, out uint label) {
    vec4 colour = vec4(0.0);
    for (int corner = 0; corner <= probe_taps; ++corner) {
        const vec3 offset = vec3(corner & 1, corner >> 1 & 1, corner >> 2) * inward * 0.6 * voxel;
        label = textureLod(labels, place + offset, 0.0).r;
        colour = colour_of_label(label);
        if (colour.a > 0.0 || !wanted) break;
    }
    // Beside a selected label the others turn to glass, or it could stay buried among them.
    if (selected_texels.y != 0 && !is_selected(label)) colour.a *= 0.0012;
    return colour;
}

// Where the selected label touches others, the coverage has no surface to light.
vec3 selection_slope(vec3 place, bool wanted) {
    vec3 sum = vec3(0.0);
    for (int tap = 0; tap < probe_taps * 18 && wanted; ++tap) {
        const vec3 way = vec3(tap % 5, tap / 5 % 5, tap / 25 % 5) - 2.0;
        if (tap < 125 && is_selected(textureLod(labels, place + way * voxel, 0.0).r)) sum += way;
    }
    return sum / voxel;
}

// The lit colour, and the extinction per layer. `texel` is that of the nearest label.
vec4 shade(vec3 place, vec3 to_eye, out uint texel) {
    texel = 0u;
    vec4 matter = vec4(0.0);
    vec3 gradient = vec3(0.0);
#if HAS_INTENSITY
    const vec4 scan = probe(intensities, place, visible_texels);
    matter = textureLod(transfer_table, vec2(scan.w * intensity_mapping.x + intensity_mapping.y, 0.5), 0.0);
    matter.a = isnan(scan.w) ? 0.0 : matter.a * scan_opacity * (selected_texels.y != 0 ? 0.15 : 1.0);
    gradient = scan.xyz * intensity_mapping.x;
#endif
#if HAS_LABELS
    const vec4 covered = probe(coverage, place, vec2(0.45, 2.0));
    const vec4 label = label_near(place, sign(covered.xyz), covered.w >= 0.45, texel);
    if (covered.w >= 0.45) {
        matter = vec4(label.rgb, label.a * label_extinction * smoothstep(0.45, 0.55, covered.w));
        gradient = covered.xyz;
        const bool is_picked = is_selected(texel);
        if (is_picked) gradient = selection_slope(place, is_picked);
    }
#endif
    if (matter.a == 0.0) return vec4(0.0);
    return vec4(lit(matter.rgb, (gradient + face_slope(place, to_eye)) * eye_to_texture, to_eye), matter.a);
}
