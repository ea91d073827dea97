uniform vec3 colour;

in vec3 seen;
out vec4 result;

void main() {
    const vec3 light = normalize(vec3(-0.35, 0.45, 1));
    vec3 normal = normalize(cross(dFdx(seen), dFdy(seen)));
    result = vec4(colour * (0.2 + 0.8 * max(dot(normal, light), 0)), 1);
}
