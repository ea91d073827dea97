// One layer of a slice view, with premultiplied alpha. A single volume with its labels and strokes takes one pass.

layout(binding = 6) uniform usampler2D strokes;
layout(binding = 7) uniform sampler2D stroke_palette;
layout(binding = 8) uniform sampler3D uncertainties;
layout(binding = 9) uniform sampler2D colour_map;

// Each takes (place, 1) to voxels from a grid's outer corner: the layer's, the strokes' and the uncertainty's.
uniform mat3 to_voxels, to_original, to_uncertainty;
uniform vec3 size, original_size, uncertainty_size;
uniform ivec3 axes;  // across, down and through
uniform bool is_base, has_intensity, has_labels, has_strokes, has_uncertainty;
uniform bool diverges, is_grey, is_inverted, is_additive, outlines;
uniform vec3 slab_step;
uniform int slab_radius, stroke_arrays;
uniform float stroke_opacity;
uniform float opacity, label_opacity;
uniform vec2 undecided;  // the intensities between these are tinted
uniform vec4 squares;    // the corner and the size of the picture on a checkerboard; 0 without one

in vec2 place;
out vec4 colour;

bool is_within(vec3 position, vec3 extent) {
    return all(greaterThanEqual(position, vec3(0.0))) && all(lessThan(position, extent));
}

// A grid that is too long for a texture is folded: it wraps from row to row of the texture.
ivec3 folded(ivec3 voxel, ivec3 extent, ivec3 stored) {
    const int offset = voxel.x + extent.x * (voxel.y + extent.y * voxel.z);
    return ivec3(offset % stored.x, offset / stored.x % stored.y, offset / stored.x / stored.y);
}

float intensity_in_voxels(vec3 position) {
#if IS_FOLDED
    float sum = 0.0;
    for (int i = 0; i < 8; ++i) {
        const ivec3 side = ivec3(i, i >> 1, i >> 2) & 1;
        const vec3 shares = abs(vec3(1 - side) - fract(position - 0.5));
        const ivec3 voxel = clamp(ivec3(floor(position - 0.5)) + side, ivec3(0), ivec3(size) - 1);
        sum += shares.x * shares.y * shares.z *
               texelFetch(intensities, folded(voxel, ivec3(size), textureSize(intensities, 0)), 0).r;
    }
    return sum * intensity_mapping.x + intensity_mapping.y;
#else
    return intensity_at(position / size);
#endif
}

uint label_at(vec3 position) {
#if IS_FOLDED
    const uint label =
        texelFetch(labels,
                   folded(clamp(ivec3(position), ivec3(0), ivec3(size) - 1), ivec3(size), textureSize(labels, 0)), 0)
            .r;
#else
    const uint label = textureLod(labels, position / size, 0.0).r;
#endif
    return is_within(position, size) ? label : 0u;
}

// What is shown brightest, which in an inverted scan is the least value.
float largest_in_slab(vec3 position) {
    float largest = -1e30;
    int offset = -slab_radius;
    do {
        const float value = intensity_in_voxels(position + float(offset) * slab_step);
        const float intensity = is_inverted ? 1.0 - value : value;
        if (intensity > largest) largest = intensity;
    } while (++offset <= slab_radius);
    return largest;
}

vec4 colour_of_intensity(float intensity) {
    if (intensity == -1e30) return vec4(0.0);
    const float grey = clamp(intensity, 0.0, 1.0);
    vec3 shown = vec3(grey);
    if (diverges) {
        shown = (grey < 0.5 ? vec3(0.25, 0.55, 1.0) : vec3(1.0, 0.55, 0.2)) * abs(2.0 * grey - 1.0);
    } else if (!is_grey) {
        shown = textureLod(colour_map, vec2((0.5 + 255.0 * grey) / 256.0, 0.5), 0.0).rgb;
    }
    return opacity * vec4(shown, is_additive ? 0.0 : 1.0);
}

vec4 tinted(vec4 shown, vec3 tint, float share) {
    return mix(shown, vec4(tint, 1.0), share);
}

vec4 with_label(vec4 shown, vec3 position, vec3 across, vec3 up) {
    const uint texel = label_at(position);
    const vec4 label = colour_of_label(texel);
    const bool is_inside = label_at(position + across) == texel && label_at(position - across) == texel &&
                           label_at(position + up) == texel && label_at(position - up) == texel;
    if (label.a > 0.0) shown = tinted(shown, label.rgb, outlines ? float(!is_inside) : label_opacity);
    if (is_selected(texel)) shown = is_inside ? tinted(shown, label.rgb, 0.5) : vec4(1.0);
    return shown;
}

void main() {
    const vec3 position = to_voxels * vec3(place, 1.0);
    const vec3 across = 1.5 * dFdx(position);
    const vec3 up = 1.5 * dFdy(position);
    const ivec2 square = ivec2(squares.xy + place * squares.zw);
    vec4 shown = vec4(0.0);
    if (is_within(position, size) && ((square.x + square.y) & 1) == 0) {
        if (has_intensity) shown = colour_of_intensity(largest_in_slab(position));
#if HAS_LABELS
        if (has_labels) shown = with_label(shown, position, across, up);
#endif
        const float own = intensity_in_voxels(floor(position) + 0.5);
        if (own > undecided.x && own < undecided.y) shown = tinted(shown, vec3(1.0, 0.3, 0.75), 0.35);
        if (has_uncertainty) {
            const float uncertainty =
                textureLod(uncertainties, to_uncertainty * vec3(place, 1.0) / uncertainty_size, 0.0).r;
            shown = tinted(shown, vec3(0.35, 1.0, 1.0), 0.85 * uncertainty);
        }
    }
    const vec3 original = to_original * vec3(place, 1.0);
    if (has_strokes && is_within(original, original_size)) {
        const ivec3 voxel = ivec3(original[axes.x], original[axes.y], int(original[axes.z]) % stroke_arrays);
        const ivec3 extent = ivec3(original_size[axes.x], original_size[axes.y], stroke_arrays);
        const uint painted = texelFetch(strokes, folded(voxel, extent, ivec3(textureSize(strokes, 0), 1)).xy, 0).r;
        if (painted != 0u)
            shown = mix(shown, vec4(texelFetch(stroke_palette, ivec2(painted, 0), 0).rgb, 1.0), stroke_opacity);
    }
    colour = is_base ? vec4(shown.rgb, 1.0) : shown;
}
