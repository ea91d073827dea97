layout(binding = 5) uniform sampler2D frame;

void main() {
    if (texelFetch(frame, ivec2(gl_FragCoord.xy), 0).a < 0.996) discard;
}
