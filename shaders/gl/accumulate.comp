// A compute shader, since data-centre cards give fragment shaders few of their cores.
layout(local_size_x = 32, local_size_y = 4) in;
layout(binding = 9) uniform sampler2D frame;
layout(binding = 0, rgba32f) uniform image2D mean;
uniform float share;

void main() {
    const ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(mean)))) return;
    const vec4 own = texelFetch(frame, pixel, 0);
    imageStore(mean, pixel, share < 1.0 ? mix(imageLoad(mean, pixel), own, share) : own);
}
