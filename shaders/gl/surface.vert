uniform mat4 to_eye;
uniform mat4 projection;

layout(location = 0) in vec3 position;
out vec3 seen;

void main() {
    seen = (to_eye * vec4(position, 1)).xyz;
    gl_Position = projection * vec4(seen, 1);
}
