// Picking: replaces each pixel coordinate by the position and label that it shows, or by zeros if it is mostly
// transparent.
layout(local_size_x = 32) in;
layout(std430, binding = 0) buffer Picks {
    uvec4 picks[];
};
uniform vec3 intensity_size, label_size;  // of the main textures

void main() {
    const uint index = gl_GlobalInvocationID.x;
    if (index >= uint(picks.length())) return;
    const Ray ray = ray_through(uintBitsToFloat(picks[index].xy));
    const Shaded found = trace(ray);
    // The label of a surface is looked up slightly beneath it.
    const vec3 size = found.texel == 0u ? intensity_size : label_size;
    const vec3 place = place_at(ray, found.depth) - 0.8 * normalize(to_texture * found.normal * size) / size;
    picks[index] = found.colour.a >= 0.25 ? uvec4(floatBitsToUint(place), found.texel) : uvec4(0u);
}
