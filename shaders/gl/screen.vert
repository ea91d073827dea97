out vec2 place;

// One triangle that covers the viewport, at the nearest depth.
void main() {
    place = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    gl_Position = vec4(place * 2.0 - 1.0, -1.0, 1.0);
}
