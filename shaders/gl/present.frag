layout(binding = 9) uniform sampler2D frame;
uniform bool has_frame;
uniform vec4 background;  // premultiplied
in vec2 place;
out vec4 colour;

void main() {
    vec4 volume = has_frame ? textureLod(frame, place, 0.0) : vec4(0.0);
    // A ray ends just short of opaque.
    if (volume.a > 0.99) volume /= volume.a;
    colour = volume + (1.0 - volume.a) * background;
}
