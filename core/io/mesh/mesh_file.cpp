#include "core/io/mesh/mesh_file.hpp"

#include <algorithm>
#include <bit>
#include <cctype>
#include <cmath>
#include <set>

#include "core/error.hpp"
#include "core/text.hpp"

namespace voxwright {

namespace {

static_assert(std::endian::native == std::endian::little);

template <typename... Values>
void append(std::string& bytes, Values... values) {
    (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
}

void append_point(std::string& bytes, const Vector3& point) {
    for (const double coordinate : as_array(point)) append(bytes, static_cast<float>(coordinate));
}

// Both formats declare their coordinate system in the way that 3D Slicer expects.
std::string as_stl(std::span<const Mesh> meshes, std::size_t triangles) {
    std::string bytes = fmt::format("{:80}", "Voxwright SPACE=LPS");
    append(bytes, static_cast<std::uint32_t>(triangles));
    for (const Mesh& mesh : meshes) {
        for (const auto& [a, b, c] : mesh.triangles) {
            const Vector3 normal = cross(mesh.vertices[b] - mesh.vertices[a], mesh.vertices[c] - mesh.vertices[a]);
            append_point(bytes, without_negative_zero(normal * (1 / std::max(glm::length(normal), 1e-300))));
            for (const std::uint32_t corner : {a, b, c}) append_point(bytes, mesh.vertices[corner]);
            append(bytes, std::uint16_t{0});
        }
    }
    return bytes;
}

std::string as_ply(std::span<const Mesh> meshes, std::size_t vertices, std::size_t triangles) {
    std::string bytes = fmt::format(
        "ply\nformat binary_little_endian 1.0\ncomment SPACE=LPS\nelement vertex {}\nproperty float x\nproperty float "
        "y\n"
        "property float z\nproperty uchar red\nproperty uchar green\nproperty uchar blue\nproperty uint label\n"
        "element face {}\nproperty list uchar int vertex_indices\nend_header\n",
        vertices, triangles);
    for (const Mesh& mesh : meshes) {
        for (const Vector3& vertex : mesh.vertices) {
            append_point(bytes, vertex);
            for (const float channel : mesh.name.colour)
                append(bytes, static_cast<std::uint8_t>(std::lround(255 * channel)));
            append(bytes, mesh.name.label);
        }
    }
    std::uint32_t first = 0;
    for (const Mesh& mesh : meshes) {
        for (const auto& [a, b, c] : mesh.triangles) append(bytes, std::uint8_t{3}, first + a, first + b, first + c);
        first += static_cast<std::uint32_t>(mesh.vertices.size());
    }
    return bytes;
}

}  // namespace

void check_mesh_name(const Path& path) {
    const std::string extension = lower_case(path.extension().string());
    if (extension != ".stl" && extension != ".ply")
        throw UsageError("Cannot write '{}': the name must end in .stl or .ply.", path.string());
}

bool names_each_mesh(const Path& path) {
    return mesh_path(path, {}) != path;
}

Path mesh_path(const Path& path, const LabelName& label) {
    // A class name must not be able to form a path into another folder.
    std::string name = label.name;
    std::ranges::replace_if(
        name, [](unsigned char letter) { return letter < 128 && std::isalnum(letter) == 0 && letter != '-'; }, '_');
    std::string text = path;
    for (const auto& [key, value] :
         {std::pair<std::string, std::string>{"{label}", std::to_string(label.label)}, {"{name}", name}}) {
        while (text.find(key) != std::string::npos) text.replace(text.find(key), key.size(), value);
    }
    return text;
}

void write_meshes(const Path& path, std::span<const Mesh> meshes) {
    check_mesh_name(path);
    if (names_each_mesh(path)) {
        std::set<Path> taken;
        for (const Mesh& mesh : meshes) {
            if (!taken.insert(mesh_path(path, mesh.name)).second)
                throw Error("Cannot write '{}': two classes are named '{}'; put {{label}} into the name.",
                            path.string(), mesh.name.name);
        }
        for (const Mesh& mesh : meshes) write_meshes(mesh_path(path, mesh.name), {&mesh, 1});
        return;
    }
    std::size_t vertices = 0;
    std::size_t triangles = 0;
    for (const Mesh& mesh : meshes) {
        vertices += mesh.vertices.size();
        triangles += mesh.triangles.size();
    }
    if (triangles > INT32_MAX) throw Error("Cannot write '{}': {} triangles are too many.", path.string(), triangles);
    write_text(path, lower_case(path.extension().string()) == ".stl" ? as_stl(meshes, triangles)
                                                                     : as_ply(meshes, vertices, triangles));
}

}  // namespace voxwright
