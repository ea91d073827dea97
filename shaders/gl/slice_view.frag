layout(binding = 6) uniform usampler2D strokes;
// In voxels from the original grid's outer corner: the view's bottom left, and its sides.
uniform vec3 corner, rightward, upward;
// The scene's own grid may be cropped or resampled.
uniform vec3 original_size, size, scale, shift;
uniform ivec2 stroke_axes;
uniform bool has_intensity, has_strokes, diverges;
uniform float label_opacity;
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

void main() {
    const vec3 original = corner + place.x * rightward + place.y * upward;
    const vec3 position = original / scale + shift;
    vec3 shown = vec3(0.0);
    if (is_within(position, size)) {
        if (has_intensity) shown = colour_of_intensity(intensity_at(position / size));
        if (label_opacity > 0.0) {
            const vec4 label = colour_of_label(texelFetch(labels, ivec3(position), 0).r);
            shown = mix(shown, label.rgb, label.a * label_opacity);
        }
    }
    if (has_strokes && is_within(original, original_size)) {
        const uint painted = texelFetch(strokes, ivec2(original[stroke_axes.x], original[stroke_axes.y]), 0).r;
        if (painted != 0u) shown = colour_of_label(painted).rgb;
    }
    colour = vec4(shown, 1.0);
}
