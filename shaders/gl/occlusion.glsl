// Ambient occlusion. Each pass sends a few rays from the surface, and the mean of many passes is smooth.
uniform int pass_index;

const int occlusion_rays = 3;
const int occlusion_steps = 12;
const float occlusion_radius = 48.0;

bool is_clipped(vec3 place) {
    bool is_out = any(lessThan(place, box_low)) || any(greaterThan(place, box_high));
#if HAS_CLIP_PLANES
    for (int i = 0; i < clip_plane_count; ++i) is_out = is_out || dot(clip_planes[i], vec4(place, 1.0)) > 0.0;
#endif
    return is_out;
}

// The step size grows with distance, since nearby occluders matter most.
float light_along(vec3 from, vec3 way, float shift) {
    const float start = 1.5 * spacing;
    const float growth = pow(occlusion_radius / start, 1.0 / float(occlusion_steps));
    float distance = start * pow(growth, shift), light = 1.0;
    int step_index = 0;
    do {
        const vec3 place = from + distance * way;
#if IS_FUSED
        const float alpha = joint_opacity_around(place, distance * (growth - 1.0));
#else
        const float alpha = opacity_around(place, distance * (growth - 1.0), true);
#endif
        if (!is_clipped(place)) light *= 1.0 - alpha;
        distance *= growth;
    } while (++step_index < occlusion_steps * one && light > 0.02);
    return light;
}

float openness(Ray ray, Shaded surface, ivec2 pixel) {
    // Start just outside the surface, or a soft surface would occlude itself.
    const vec3 from = place_at(ray, surface.depth) + to_texture * surface.normal * spacing;
    const vec2 offsets =
        vec2(noise_at(pixel), noise_at(pixel.yx * ivec2(3, 7) + first_pixel.yx * ivec2(3, 7) - first_pixel));
    float sum = 0.0;
    int index = 0;
    do {
        const vec2 random = fract(offsets + float(pass_index * occlusion_rays + index) * vec2(0.7548777, 0.5698403));
        const float height = 2.0 * random.x - 1.0;
        const vec3 on_sphere =
            vec3(sqrt(1.0 - height * height) * vec2(cos(6.2832 * random.y), sin(6.2832 * random.y)), height);
        sum += light_along(from, to_texture * normalize(surface.normal + 0.98 * on_sphere), fract(7.0 * random.x));
    } while (surface.colour.a > 0.0 && ++index < occlusion_rays * one);
    return sum / float(occlusion_rays);
}
