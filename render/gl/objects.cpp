#include "render/gl/objects.hpp"

#include <array>
#include <string>

#include <glm/gtc/type_ptr.hpp>

#include "core/embedded.hpp"
#include "core/error.hpp"

namespace voxwright::gl {

namespace {

Texture make_empty_texture(GLenum target, GLint filter) {
    GLuint name = 0;
    glCreateTextures(target, 1, &name);
    glTextureParameteri(name, GL_TEXTURE_MIN_FILTER, filter);
    glTextureParameteri(name, GL_TEXTURE_MAG_FILTER, filter);
    for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R}) {
        glTextureParameteri(name, axis, GL_CLAMP_TO_EDGE);
    }
    return Texture(name);
}

Object<ShaderKind> compile(GLenum stage, const Program::Files& files, std::string_view definitions) {
    std::string source = fmt::format("#version 450 core\n{}\n", definitions);
    for (const std::string_view file : files)
        source += file.starts_with('#') ? file : embedded_files().at(fmt::format("shaders/gl/{}", file));
    Object<ShaderKind> shader(glCreateShader(stage));
    const char* text = source.c_str();
    glShaderSource(shader.name(), 1, &text, nullptr);
    glCompileShader(shader.name());
    GLint compiled = GL_FALSE;
    glGetShaderiv(shader.name(), GL_COMPILE_STATUS, &compiled);
    if (compiled == GL_FALSE) {
        std::array<char, 4096> log{};
        glGetShaderInfoLog(shader.name(), log.size(), nullptr, log.data());
        throw Error("The graphics driver could not compile {}: {}", files.back(), log.data());
    }
    return shader;
}

}  // namespace

Texture make_texture(GLenum format, glm::ivec2 size, GLint filter) {
    Texture texture = make_empty_texture(GL_TEXTURE_2D, filter);
    glTextureStorage2D(texture.name(), 1, format, size.x, size.y);
    check("allocate a picture");
    return texture;
}

Texture make_texture(GLenum format, glm::ivec3 size, GLint filter) {
    Texture texture = make_empty_texture(GL_TEXTURE_3D, filter);
    glTextureStorage3D(texture.name(), 1, format, size.x, size.y, size.z);
    check("allocate the volume's texture");
    return texture;
}

Framebuffer make_framebuffer(const Texture& colour) {
    GLuint name = 0;
    glCreateFramebuffers(1, &name);
    glNamedFramebufferTexture(name, GL_COLOR_ATTACHMENT0, colour.name(), 0);
    return Framebuffer(name);
}

Buffer make_buffer(std::size_t bytes, const void* contents) {
    GLuint name = 0;
    glCreateBuffers(1, &name);
    glNamedBufferData(name, static_cast<GLsizeiptr>(bytes), contents, GL_DYNAMIC_COPY);
    if (contents == nullptr) glClearNamedBufferData(name, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, nullptr);
    return Buffer(name);
}

VertexArray make_vertex_array() {
    GLuint name = 0;
    glCreateVertexArrays(1, &name);
    return VertexArray(name);
}

void check(std::string_view action) {
    const GLenum problem = glGetError();
    if (problem == GL_OUT_OF_MEMORY) throw Error("The graphics driver has too little memory to {}.", action);
    if (problem != GL_NO_ERROR) throw Error("The graphics driver failed to {} (OpenGL error {:#x}).", action, problem);
}

Program::Program(const Files& vertex, const Files& fragment, std::string_view definitions)
    : program_(glCreateProgram()) {
    glAttachShader(program_.name(), compile(GL_VERTEX_SHADER, vertex, definitions).name());
    glAttachShader(program_.name(), compile(GL_FRAGMENT_SHADER, fragment, definitions).name());
    link(fragment.back());
}

Program::Program(const Files& compute, std::string_view definitions) : program_(glCreateProgram()) {
    glAttachShader(program_.name(), compile(GL_COMPUTE_SHADER, compute, definitions).name());
    link(compute.back());
}

void Program::link(std::string_view name) const {
    glLinkProgram(program_.name());
    GLint linked = GL_FALSE;
    glGetProgramiv(program_.name(), GL_LINK_STATUS, &linked);
    if (linked == GL_FALSE) {
        std::array<char, 4096> log{};
        glGetProgramInfoLog(program_.name(), log.size(), nullptr, log.data());
        throw Error("The graphics driver could not link {}: {}", name, log.data());
    }
}

void Program::set(const char* uniform, int value) const {
    glProgramUniform1i(program_.name(), place_of(uniform), value);
}

void Program::set(const char* uniform, float value) const {
    glProgramUniform1f(program_.name(), place_of(uniform), value);
}

void Program::set(const char* uniform, glm::ivec2 value) const {
    glProgramUniform2i(program_.name(), place_of(uniform), value.x, value.y);
}

void Program::set(const char* uniform, glm::vec2 value) const {
    glProgramUniform2f(program_.name(), place_of(uniform), value.x, value.y);
}

void Program::set(const char* uniform, glm::vec3 value) const {
    glProgramUniform3f(program_.name(), place_of(uniform), value.x, value.y, value.z);
}

void Program::set(const char* uniform, glm::ivec3 value) const {
    glProgramUniform3i(program_.name(), place_of(uniform), value.x, value.y, value.z);
}

void Program::set(const char* uniform, glm::vec4 value) const {
    glProgramUniform4f(program_.name(), place_of(uniform), value.x, value.y, value.z, value.w);
}

void Program::set(const char* uniform, const std::vector<glm::vec2>& values) const {
    if (values.empty()) return;
    glProgramUniform2fv(program_.name(), place_of(uniform), static_cast<GLsizei>(values.size()),
                        glm::value_ptr(values[0]));
}

void Program::set(const char* uniform, const std::vector<glm::vec3>& values) const {
    if (values.empty()) return;
    glProgramUniform3fv(program_.name(), place_of(uniform), static_cast<GLsizei>(values.size()),
                        glm::value_ptr(values[0]));
}

void Program::set(const char* uniform, const std::vector<glm::vec4>& values) const {
    if (values.empty()) return;
    glProgramUniform4fv(program_.name(), place_of(uniform), static_cast<GLsizei>(values.size()),
                        glm::value_ptr(values[0]));
}

void Program::set(const char* uniform, const glm::mat3& value) const {
    glProgramUniformMatrix3fv(program_.name(), place_of(uniform), 1, GL_FALSE, glm::value_ptr(value));
}

void Program::set(const char* uniform, const glm::mat4& value) const {
    glProgramUniformMatrix4fv(program_.name(), place_of(uniform), 1, GL_FALSE, glm::value_ptr(value));
}

void ScreenPass::draw() const {
    use();
    glBindVertexArray(no_vertices_.name());
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace voxwright::gl
