layout(binding = 6) uniform usampler2D strokes;
// In voxels from the grid's outer corner: the view's bottom left, and its sides.
uniform vec3 corner, rightward, upward;
uniform vec3 size;
uniform ivec2 stroke_axes;
uniform bool has_intensity, has_strokes;
uniform float label_opacity;
in vec2 place;
out vec4 colour;

void main() {
    const vec3 position = corner + place.x * rightward + place.y * upward;
    vec3 shown = vec3(0.0);
    if (all(greaterThanEqual(position, vec3(0.0))) && all(lessThan(position, size))) {
        const ivec3 voxel = ivec3(position);
        const float grey = has_intensity ? intensity_at(position / size) : 0.0;
        shown = vec3(isnan(grey) ? 0.0 : clamp(grey, 0.0, 1.0));
        if (label_opacity > 0.0) {
            const vec4 label = colour_of_label(texelFetch(labels, voxel, 0).r);
            shown = mix(shown, label.rgb, label.a * label_opacity);
        }
        const uint painted =
            has_strokes ? texelFetch(strokes, ivec2(voxel[stroke_axes.x], voxel[stroke_axes.y]), 0).r : 0u;
        if (painted != 0u) shown = colour_of_label(painted).rgb;
    }
    colour = vec4(shown, 1.0);
}
