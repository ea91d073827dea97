#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <GL/glew.h>
#include <glm/glm.hpp>

namespace voxwright::gl {

/// Owns one OpenGL object. Its context must be current when it is destroyed.
template <typename Kind>
class Object {
public:
    Object() = default;
    explicit Object(GLuint name) : name_(name) {}
    ~Object() {
        if (name_ != 0) Kind::destroy(name_);
    }
    Object(Object&& other) noexcept : name_(std::exchange(other.name_, 0)) {}
    Object& operator=(Object&& other) noexcept {
        std::swap(name_, other.name_);
        return *this;
    }

    [[nodiscard]] GLuint name() const { return name_; }

private:
    GLuint name_ = 0;
};

struct TextureKind {
    static void destroy(GLuint name) { glDeleteTextures(1, &name); }
};
struct FramebufferKind {
    static void destroy(GLuint name) { glDeleteFramebuffers(1, &name); }
};
struct BufferKind {
    static void destroy(GLuint name) { glDeleteBuffers(1, &name); }
};
struct VertexArrayKind {
    static void destroy(GLuint name) { glDeleteVertexArrays(1, &name); }
};
struct ShaderKind {
    static void destroy(GLuint name) { glDeleteShader(name); }
};
struct ProgramKind {
    static void destroy(GLuint name) { glDeleteProgram(name); }
};

using Texture = Object<TextureKind>;
using Framebuffer = Object<FramebufferKind>;
using Buffer = Object<BufferKind>;
using VertexArray = Object<VertexArrayKind>;

/// Edges are clamped. `filter` must be GL_NEAREST for integer formats.
Texture make_texture(GLenum format, glm::ivec2 size, GLint filter);
Texture make_texture(GLenum format, glm::ivec3 size, GLint filter);
Framebuffer make_framebuffer(const Texture& colour);
/// The buffer is initialised with `contents`, or with zeros if that is null.
Buffer make_buffer(std::size_t bytes, const void* contents = nullptr);
VertexArray make_vertex_array();

/// Throws if OpenGL has recorded an error. `action` completes "The graphics driver failed to ...".
void check(std::string_view action);

inline glm::vec3 as_glm(const std::array<float, 3>& colour) {
    return {colour[0], colour[1], colour[2]};
}
inline glm::ivec3 as_glm(const std::array<std::int64_t, 3>& index) {
    return {index[0], index[1], index[2]};
}

class Program {
public:
    using Files = std::vector<std::string_view>;

    /// Each stage is the lines of `definitions`, followed by files from shaders/gl. An entry that begins with '#' is no
    /// file's name, but further lines for the preprocessor.
    Program(const Files& vertex, const Files& fragment, std::string_view definitions);
    Program(const Files& compute, std::string_view definitions);

    void use() const { glUseProgram(program_.name()); }
    void set(const char* uniform, int value) const;
    void set(const char* uniform, float value) const;
    void set(const char* uniform, glm::ivec2 value) const;
    void set(const char* uniform, glm::vec2 value) const;
    void set(const char* uniform, glm::vec3 value) const;
    void set(const char* uniform, glm::ivec3 value) const;
    void set(const char* uniform, glm::vec4 value) const;
    void set(const char* uniform, const std::vector<glm::vec2>& values) const;
    void set(const char* uniform, const std::vector<glm::vec3>& values) const;
    void set(const char* uniform, const std::vector<glm::vec4>& values) const;
    void set(const char* uniform, const glm::mat3& value) const;
    void set(const char* uniform, const glm::mat4& value) const;

private:
    void link(std::string_view name) const;
    [[nodiscard]] GLint place_of(const char* uniform) const { return glGetUniformLocation(program_.name(), uniform); }

    Object<ProgramKind> program_;
};

/// One copy of a group of uniforms and samplers, of which a program may hold several.
class Instance {
public:
    explicit Instance(const Program& program, std::string suffix = "", GLuint first_unit = 0)
        : program_(program), suffix_(std::move(suffix)), first_unit_(first_unit) {}

    template <typename Value>
    void set(const char* uniform, const Value& value) const {
        program_.set((uniform + suffix_).c_str(), value);
    }
    [[nodiscard]] GLuint unit(GLuint own) const { return first_unit_ + own; }

private:
    const Program& program_;
    std::string suffix_;
    GLuint first_unit_;
};

/// A full-screen pass. Its fragment stage receives `place`, from 0 to 1.
class ScreenPass : public Program {
public:
    explicit ScreenPass(const Files& fragment, std::string_view definitions = "")
        : Program({"screen.vert"}, fragment, definitions) {}

    void draw() const;

private:
    VertexArray no_vertices_ = make_vertex_array();
};

}  // namespace voxwright::gl
