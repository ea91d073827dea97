// Each piece of a slice is one square tile of the picture, drawn as a point.
layout(location = 0) in uint piece;
uniform ivec2 tile_counts;
uniform int first_slice;
flat out int segment;

void main() {
    segment = first_slice + int(piece >> 24);
    const vec2 tile = vec2(piece & 4095u, piece >> 12 & 4095u);
    gl_Position = vec4((tile + 0.5) / vec2(tile_counts) * 2.0 - 1.0, 0.0, 1.0);
    gl_PointSize = 16.0;
}
