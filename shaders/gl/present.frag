layout(binding = 5) uniform sampler2D frame;
uniform bool has_frame;
in vec2 place;
out vec4 colour;

void main() {
    const vec3 background = vec3(0.045, 0.05, 0.062);
    const vec4 volume = has_frame ? textureLod(frame, place, 0.0) : vec4(0.0);
    colour = vec4(volume.rgb + (1.0 - volume.a) * background, 1.0);
}
