layout(location = 0) in vec3 corner;
uniform mat4 texture_to_eye;
uniform vec2 half_view;
out vec3 place;
out vec3 from_eye;

void main() {
    place = corner;
    from_eye = (texture_to_eye * vec4(corner, 1.0)).xyz;
    // Slices come in order, so all lie at one depth, behind only the mask of opaque pixels.
    gl_Position = vec4(from_eye.xy / half_view, 0.0, -from_eye.z);
}
