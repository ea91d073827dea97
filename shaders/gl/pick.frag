// Follows one ray until it is half opaque, and gives that place and the label there. All are 0 if it never is.
uniform vec3 eye;        // in texture coordinates
uniform vec3 direction;  // as the eye sees it
uniform float slice_spacing;
out uvec4 found;

void main() {
    const vec3 way = eye_to_texture * direction;
    const vec3 inverse = 1.0 / mix(way, vec3(1e-20), equal(way, vec3(0.0)));
    const vec3 entries = min(-eye * inverse, (1.0 - eye) * inverse);
    const vec3 exits = max(-eye * inverse, (1.0 - eye) * inverse);
    const float end = min(min(exits.x, exits.y), exits.z);
    found = uvec4(0u);
    float depth = 0.0;
    for (float t = max(max(entries.x, entries.y), max(entries.z, 0.0)) + 0.5 * slice_spacing; t < end;
         t += slice_spacing) {
        uint texel;
        depth += shade(eye + t * way, -direction, texel).a * slice_spacing;
        if (depth < log(2.0)) continue;
        found = uvec4(floatBitsToUint(eye + t * way), texel);
        break;
    }
}
