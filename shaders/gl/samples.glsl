// What classification.glsl and lighting.glsl find along a ray, in any layer.
uniform vec3 to_light;
uniform vec2 ambient_and_gloss;
uniform bool skips;
uniform int one = 1;  // keeps loops from being unrolled

const float selection_glass = 0.035;

// Faint segments are lit in groups, limited by their total contribution to the pixel and by their number.
const float weight_per_light = 0.1;
const int segments_per_light = 16;

// Each of the three surfaces (iso, opaque labels, translucent labels) lies where its level rises through 0.
struct Sample {
    float intensity;
    vec3 levels;
};

struct Shaded {
    vec4 colour;  // premultiplied
    vec3 normal;
    float depth;
    uint texel;
};
