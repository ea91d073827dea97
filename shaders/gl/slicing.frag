layout(binding = 7) uniform sampler2D light_buffer;  // opacity times its mean depth, and in alpha the opacity
uniform mat4 to_light_buffer;
flat in int segment;
out vec4 premultiplied;

// Material within a few layers casts no shadow, or every surface would shadow itself.
float sun_at(vec3 place, float depth) {
#if HAS_SHADOWS
    const vec2 middle = (to_light_buffer * vec4(place, 1.0)).xy;
    const float turn = 6.2832 * (noise_at(ivec2(gl_FragCoord.xy)) + phase);
    const vec2 aside = 0.003 * vec2(cos(turn), sin(turn));
    float shadow = 0.0;
    for (int tap = 0; tap < 2; ++tap) {
        const vec4 before = textureLod(light_buffer, middle + (tap == 0 ? aside : -aside), 0.0);
        shadow += 0.5 * before.a * smoothstep(2.5 * spacing, 7.0 * spacing, depth - before.r / max(before.a, 1e-6));
    }
    return 1.0 - shadow;
#else
    return 1.0;
#endif
}

void main() {
    const Ray ray = ray_of_pixel(ivec2(gl_FragCoord.xy));
    const vec2 depths = vec2(depth_of(ray, segment), depth_of(ray, segment + 1));
    if (depths.y <= depths.x) discard;
#if IS_FUSED
    const float depth = 0.5 * (depths.x + depths.y);
    const vec4 colour = fused_slice(ray, segment, sun_at(place_at(ray, depth), depth));
#else
    const Sample front = sample_at(place_at(ray, depths.x));
    const Sample back = sample_at(place_at(ray, depths.y));
    const float depth = mix(depths.x, depths.y, visible_middle(front.intensity, back.intensity));
    const float sun = sun_at(place_at(ray, depth), depth);
    vec4 colour = vec4(0.0);
#if HAS_MATTER
    colour = scan_between(ray, front.intensity, back.intensity, depths);
    colour = lit_scan(ray, colour, depth, sun).colour;
#endif
#if HAS_LABELS || IS_ISO
    colour += (1.0 - colour.a) *
              lit_surface(ray, surfaces_entered(front, back, depths.x == ray.near), front, depths, sun).colour;
#endif
#endif
    if (colour.a == 0.0) discard;
    premultiplied = IS_LIGHT_PASS == 1 ? vec4(depth, 0.0, 0.0, 1.0) * colour.a : colour;
}
