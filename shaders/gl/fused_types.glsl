// Several layers are drawn by one program, which holds a copy of the code for each; see `ShaderSource`. They all share
// the depths of one ray, which is in the texture coordinates of the main layer.

const int never = 1 << 30;

// How far one layer has come along the ray.
struct March {
    Ray ray;        // in the layer's texture coordinates, and cut to its grid
    int next, end;  // no segment before the first of these is visible, and none from the second on
    // The current segment:
    vec2 depths;
    Sample front, back;
    vec4 matter;  // its colour times its optical depth, and that depth in alpha
    bvec3 entered;
    // The group of segments that are lit together:
    vec4 unlit;  // what they add to the pixel
    float most;
    vec4 of_most;  // the depths and intensities at the ends of the most opaque one
};

// Adds what a part contributes to the pixel. The depth, normal and texel come from the largest contribution.
void contribute(inout Shaded sum, inout float heaviest, Shaded part) {
    const vec4 colour = sum.colour + part.colour;
    if (part.colour.a > heaviest) sum = part;
    sum.colour = colour;
    heaviest = max(heaviest, part.colour.a);
}
