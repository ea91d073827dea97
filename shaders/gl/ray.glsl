// Slicing and ray casting sample the volume on the same parallel planes. Positions are texture coordinates, and lengths
// are in layers (see opacity_layer_share). Depth is measured across the planes.
//
// Software renderers execute both sides of every branch, and the body of every loop at least once. Costly work is
// therefore placed in loops with small bodies, which they do exit early.

uniform mat3 ray_origins, ray_ways;  // in space, by the pixel's x, y and 1
uniform mat3 to_texture;
uniform vec4 depth_plane;
uniform bool starts_at_origin;
uniform float spacing;
uniform int segment_count;
uniform vec3 box_low, box_high;
uniform vec4 clip_planes[6];  // they remove the places at which they are positive
uniform int clip_plane_count;
uniform ivec2 first_pixel;  // of this tile of the picture
uniform vec2 pixel_offset;
uniform float phase;

struct Ray {
    vec3 origin, way;
    float near, far;
    float stretch;  // its length for each unit of depth
    vec3 to_eye;
    vec3 face;  // the normal in space of the cut through which it enters; 0 if it starts within
    float shift;
};

void aim(vec2 pixel, inout Ray ray) {
    const vec3 start = ray_origins * vec3(pixel, 1.0);
    vec3 way = ray_ways * vec3(pixel, 1.0);
    way /= max(dot(way, depth_plane.xyz), 0.05);
    const float start_depth = dot(vec4(start, 1.0), depth_plane);
    ray.origin = to_texture * (start - start_depth * way);
    ray.way = to_texture * way;
    ray.near = starts_at_origin ? start_depth : -1e9;
    ray.stretch = length(way);
    ray.to_eye = -way / ray.stretch;
}

Ray ray_through(vec2 pixel) {
    Ray ray;
    aim(pixel, ray);
    ray.way = mix(ray.way, vec3(1e-15), lessThan(abs(ray.way), vec3(1e-15)));
    const vec3 to_low = (box_low - ray.origin) / ray.way;
    const vec3 to_high = (box_high - ray.origin) / ray.way;
    const vec3 entries = min(to_low, to_high);
    const vec3 exits = max(to_low, to_high);
    ray.near = max(max(entries.x, entries.y), max(entries.z, ray.near));
    ray.far = min(min(exits.x, exits.y), exits.z);
    vec3 face = -sign(ray.way) * vec3(equal(entries, vec3(ray.near)));
#if HAS_CLIP_PLANES
    for (int i = 0; i < clip_plane_count; ++i) {
        const float rate = dot(clip_planes[i].xyz, ray.way);
        const float crossing = -dot(clip_planes[i], vec4(ray.origin, 1.0)) / (abs(rate) > 1e-15 ? rate : 1e-15);
        if (rate >= -1e-15) {
            ray.far = min(ray.far, crossing);
        } else if (crossing > ray.near) {
            ray.near = crossing;
            face = clip_planes[i].xyz;
        }
    }
#endif
    ray.face = face == vec3(0.0) ? face : normalize(face * to_texture);
    ray.shift = 0.5;
    return ray;
}

// Noise from 0 to 1, evenly distributed over the pixels of the whole picture.
float noise_at(ivec2 pixel) {
    const uvec2 place = uvec2(pixel + first_pixel);
    return float((place.x * 3242174889u + place.y * 2447445414u) >> 8) / 16777216.0;
}

// Jittering: each pixel samples at its own depth between the planes, which avoids wood-grain artefacts.
Ray ray_of_pixel(ivec2 pixel) {
    Ray ray = ray_through(vec2(pixel + first_pixel) + 0.5 + pixel_offset);
    ray.shift = fract(noise_at(pixel) + phase);
    return ray;
}

// Where a segment begins.
float depth_of(Ray ray, int segment) {
    return min(max((float(segment) - ray.shift) * spacing, ray.near), ray.far);
}

int segment_at(Ray ray, float depth) {
    return int(clamp(depth / spacing + ray.shift, 0.0, float(segment_count)));
}

vec3 place_at(Ray ray, float depth) {
    return ray.origin + depth * ray.way;
}
