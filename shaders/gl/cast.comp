layout(local_size_x = 64) in;
layout(binding = 0, rgba32f) writeonly uniform image2D frame;
uniform int first_row;

void main() {
    // Rays that run in lockstep are close together, whether the SIMD width is 8 or 32.
    const int id = int(gl_LocalInvocationIndex);
    const ivec2 within = ivec2(id & 3 | id >> 1 & 4, id >> 2 & 1 | id >> 3 & 6);
    const ivec2 pixel = 8 * ivec2(gl_WorkGroupID.xy) + within + ivec2(0, first_row);
    const Ray ray = ray_of_pixel(pixel);
    Shaded shaded = trace(ray);
#if HAS_OCCLUSION
    if (shaded.colour.a > 0.0)
        shaded.colour.rgb = min(shaded.colour.rgb * mix(0.2, 1.12, openness(ray, shaded, pixel)), shaded.colour.a);
#endif
    imageStore(frame, pixel, shaded.colour);
}
