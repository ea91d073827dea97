layout(early_fragment_tests) in;
in vec3 place;
in vec3 from_eye;
uniform float slice_spacing;
out vec4 premultiplied;

void main() {
    // Off the centre of the picture, a ray travels farther from slice to slice.
    const vec3 to_next_slice = from_eye * (slice_spacing / -from_eye.z);
    // Each pixel samples at its own depth between the slices, which turns rings into fine grain.
    const float shift = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    uint texel;
    const vec4 shaded = shade(place + eye_to_texture * to_next_slice * shift, normalize(-from_eye), texel);
    if (shaded.a == 0.0) discard;
    premultiplied = vec4(shaded.rgb, 1.0) * (1.0 - exp(-shaded.a * length(to_next_slice)));
}
