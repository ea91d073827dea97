#include "filters/measure/surface.hpp"

#include <algorithm>

#include "core/io/nrrd/segments.hpp"
#include "filters/measure/decimation.hpp"
#include "filters/measure/marching_cubes.hpp"
#include "filters/measure/mesh_smoothing.hpp"

namespace voxwright {

namespace {

template <typename Value>
void read_slice_as(Reader& reader, std::int64_t z, std::vector<Value>& values) {
    const Header& header = reader.header();
    std::vector<std::byte> bytes(header.slice_bytes());
    reader.read(z, bytes);
    values.resize(header.grid.size[0] * header.grid.size[1]);
    with_type(header.type, [&]<typename T>(T) {
        std::ranges::transform(voxels_in<T>(bytes), values.begin(), [](T value) { return static_cast<Value>(value); });
    });
}

/// All surfaces are held at once, and the largest is also smoothed or decimated.
void check_room(const std::map<std::uint32_t, Mesh>& surfaces, const SurfaceOptions& options) {
    constexpr std::size_t held_bytes = 40;
    const std::size_t working_bytes = options.triangles ? 160 : 70;
    std::size_t all = 0;
    std::size_t largest = 0;
    for (const auto& entry : surfaces) {
        all += entry.second.triangles.size();
        largest = std::max(largest, entry.second.triangles.size());
    }
    if (options.has_room && !options.has_room(static_cast<std::int64_t>(held_bytes * all + working_bytes * largest))) {
        throw Error(
            "the surfaces have over {} triangles, which do not fit the memory; allow more, remove small islands, or "
            "resample the volume first",
            all);
    }
}

std::map<std::uint32_t, Mesh> march(Reader& volume, Reader* intensities, const SurfaceOptions& options,
                                    const Progress& progress) {
    const Index3& size = volume.header().grid.size;
    const bool is_grey = options.iso && volume.header().kind == Kind::intensity;
    if (options.iso.has_value() && !is_grey && intensities == nullptr)
        throw Error("an iso-value needs grey values, but the input holds only labels");
    const double iso = options.iso.value_or(0);
    MarchingCubes cubes(size, options.iso);
    std::vector<std::uint32_t> labels(size[0] * size[1]);
    std::vector<float> values;
    for (std::int64_t z = 0; z < size[2]; ++z) {
        progress.share(z, size[2]).advance(0);
        if (is_grey) {
            read_slice_as(volume, z, values);
            std::ranges::transform(values, labels.begin(), [&](float value) { return value >= iso ? 1 : 0; });
        } else {
            read_slice_as(volume, z, labels);
            if (intensities != nullptr) read_slice_as(*intensities, z, values);
        }
        cubes.add_slice(labels, values);
        check_room(cubes.surfaces(), options);
    }
    cubes.add_slice({}, {});
    return cubes.take();
}

Mesh finished(Mesh mesh, const Grid& grid, const SurfaceOptions& options, const Progress& progress) {
    const double volume = enclosed_volume(mesh) * grid.voxel_volume();

    smooth_mesh(mesh, options.smoothing);
    for (Vector3& vertex : mesh.vertices) vertex = grid.position_of(vertex);
    if (glm::determinant(grid.axes) < 0) {
        for (auto& triangle : mesh.triangles) std::swap(triangle[1], triangle[2]);
    }
    const std::size_t most = options.triangles.value_or(SIZE_MAX);
    decimate(mesh, most, progress);
    if (mesh.triangles.size() > most) {
        throw Error(
            "'{}' needs {} triangles for all its pieces and holes; allow that many, or remove small islands first",
            mesh.name.name, mesh.triangles.size());
    }
    restore_volume(mesh, volume);
    mesh.vertices.shrink_to_fit();
    mesh.triangles.shrink_to_fit();
    return mesh;
}

}  // namespace

std::vector<Mesh> surfaces_of(Reader& volume, Reader* intensities, const SurfaceOptions& options,
                              const Progress& progress) {
    const Header& header = volume.header();

    std::map<std::uint32_t, Mesh> surfaces = march(volume, intensities, options, progress.part(0, 0.4));
    std::vector<Mesh> meshes;
    for (auto& [label, surface] : surfaces) {
        progress.part(0.4, 1).share(meshes.size(), surfaces.size()).advance(0);
        surface.name = name_of_label(header, label);
        meshes.push_back(finished(std::move(surface), header.grid, options, progress));
    }
    return meshes;
}

}  // namespace voxwright
