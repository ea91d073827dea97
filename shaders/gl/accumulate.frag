layout(binding = 9) uniform sampler2D frame;
out vec4 colour;

void main() {
    colour = texelFetch(frame, ivec2(gl_FragCoord.xy), 0);
}
