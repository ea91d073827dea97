layout(binding = 6) uniform usampler2D strokes;
// In voxels from the original grid's outer corner: the view's bottom left, and its sides.
uniform vec3 corner, rightward, upward;
// The scene's own grid may be cropped or resampled.
uniform vec3 original_size, size, scale, shift;
uniform ivec2 stroke_axes;
uniform bool has_intensity, has_strokes, diverges;
uniform float label_opacity;
uniform vec2 doubt;  // the intensities between these are tinted
in vec2 place;
out vec4 colour;

bool is_within(vec3 position, vec3 extent) {
    return all(greaterThanEqual(position, vec3(0.0))) && all(lessThan(position, extent));
}

vec3 colour_of_intensity(float intensity) {
    if (isnan(intensity)) return vec3(0.0);
    const float grey = clamp(intensity, 0.0, 1.0);
    if (!diverges) return vec3(grey);
    return (grey < 0.5 ? vec3(0.25, 0.55, 1.0) : vec3(1.0, 0.55, 0.2)) * abs(2.0 * grey - 1.0);
}

uint label_at(vec3 position) {
    return is_within(position, size) ? texelFetch(labels, ivec3(position), 0).r : 0u;
}

void main() {
    const vec3 original = corner + place.x * rightward + place.y * upward;
    const vec3 position = original / scale + shift;
    const vec3 across = 2.0 * dFdx(position);
    const vec3 up = 2.0 * dFdy(position);
    vec3 shown = vec3(0.0);
    if (is_within(position, size)) {
        if (has_intensity) shown = colour_of_intensity(intensity_at(position / size));
        if (label_opacity > 0.0) {
            const uint texel = label_at(position);
            const vec4 label = colour_of_label(texel);
            shown = mix(shown, label.rgb, label.a * label_opacity);
            const bool is_inside = is_selected(label_at(position + across)) &&
                                   is_selected(label_at(position - across)) && is_selected(label_at(position + up)) &&
                                   is_selected(label_at(position - up));
            if (is_selected(texel)) shown = is_inside ? mix(shown, label.rgb, 0.5) : vec3(1.0);
        }
        const float own = intensity_at((floor(position) + 0.5) / size);
        if (has_intensity && own > doubt.x && own < doubt.y) shown = mix(shown, vec3(1.0, 0.3, 0.75), 0.35);
    }
    if (has_strokes && is_within(original, original_size)) {
        const uint painted = texelFetch(strokes, ivec2(original[stroke_axes.x], original[stroke_axes.y]), 0).r;
        if (painted != 0u) shown = texelFetch(palette, ivec2(painted, 1), 0).rgb;
    }
    colour = vec4(shown, 1.0);
}
