#include <cmath>
#include <map>
#include <numbers>

#include <gmock/gmock.h>

#include "core/io/mesh/mesh_file.hpp"
#include "core/pipeline/source.hpp"
#include "filters/measure/surface.hpp"
#include "tests/support/particles.hpp"

namespace voxwright::test {

namespace {

std::vector<Mesh> meshes_of(const Volume& volume, const SurfaceOptions& options = {}, const Volume* values = nullptr) {
    return surfaces_of(*reader_in_memory(volume), values != nullptr ? reader_in_memory(*values).get() : nullptr,
                       options);
}

double volume_of(const Mesh& mesh) {
    double sum = 0;
    for (const auto& [a, b, c] : mesh.triangles)
        sum += dot(mesh.vertices[a], cross(mesh.vertices[b], mesh.vertices[c])) / 6;
    return sum;
}

/// Each edge is walked once in each direction.
bool is_closed(const Mesh& mesh) {
    std::map<std::pair<std::uint32_t, std::uint32_t>, int> edges;
    for (const auto& [a, b, c] : mesh.triangles) {
        for (const auto& edge : {std::pair(a, b), {b, c}, {c, a}}) ++edges[edge];
    }
    return std::ranges::all_of(edges, [&](const auto& edge) {
        return edge.second == 1 && edges.contains({edge.first.second, edge.first.first});
    });
}

TEST(Surface, OfASphereIsClosedSmoothAndHoldsItsVolumeAlsoOnAMirroredGrid) {
    for (const double way : {1, -1}) {
        const Grid grid{.size = {31, 29, 17},
                        .spacing = {1, 1, 1.5},
                        .origin = {-15 * way, -14, -12},
                        .axes = {{way, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
        const Vector3 centre{0.3, -0.4, 0.2};
        const std::vector<Mesh> meshes = meshes_of(mask_of(grid, {{centre, {10, 10, 10}}}));
        ASSERT_EQ(meshes.size(), 1);
        EXPECT_TRUE(is_closed(meshes[0]));
        EXPECT_NEAR(volume_of(meshes[0]) / (4000 * std::numbers::pi / 3), 1, 0.02);
        for (const Vector3& vertex : meshes[0].vertices) ASSERT_NEAR(glm::distance(vertex, centre), 10, 0.4);
    }
}

using VoxelShape = std::function<bool(const Index3&)>;

VoxelShape box_shape(const Index3& first, const Index3& size) {
    return [=](const Index3& at) {
        return std::ranges::all_of(std::array{0, 1, 2},
                                   [&](int i) { return at[i] >= first[i] && at[i] < first[i] + size[i]; });
    };
}

Mesh mesh_of(const VoxelShape& shape, const Vector3& spacing = {1, 1, 1}) {
    return meshes_of(make_volume({.grid = {.size = {40, 24, 24}, .spacing = spacing}},
                                 [&](const Index3& at) { return shape(at) ? 1 : 0; }))
        .at(0);
}

/// Of a box of voxels before smoothing: marching cubes bevels its edges and corners.
double bevelled_volume(const Index3& size) {
    return static_cast<double>(voxel_count(size)) - static_cast<double>(size[0] + size[1] + size[2]) / 2 + 2.0 / 3;
}

/// By the divergence theorem.
double volume_beyond(const Mesh& mesh, double x) {
    const std::vector<Vector3>& at = mesh.vertices;
    double sum = 0;
    for (const auto& [a, b, c] : mesh.triangles) {
        const double height = std::max((at[a][0] + at[b][0] + at[c][0]) / 3 - x, 0.0);
        sum += height * cross(at[b] - at[a], at[c] - at[a])[0] / 2;
    }
    return sum;
}

TEST(Surface, OfVoxelsLinesVesselsAndSheetsKeepsItsVolumeAtAnySpacing) {
    for (const Index3& size : {Index3{1, 1, 1}, {2, 1, 1}, {2, 2, 2}, {30, 1, 1}, {30, 2, 2}, {3, 3, 20}, {9, 9, 1}}) {
        for (const Vector3& spacing : {Vector3{1, 1, 1}, {0.7, 0.7, 5}}) {
            const Mesh mesh = mesh_of(box_shape({2, 2, 2}, size), spacing);
            EXPECT_TRUE(is_closed(mesh));
            EXPECT_NEAR(volume_of(mesh) / (spacing[0] * spacing[1] * spacing[2]) / bevelled_volume(size), 1, 0.02)
                << testing::PrintToString(size);
        }
    }
}

TEST(Surface, OfAThinPartKeepsItsVolumeBesideOnAndWithinALargeBody) {
    const VoxelShape body = box_shape({0, 0, 0}, {16, 24, 24});
    for (const std::int64_t width : {1, 2}) {
        const Index3 size{20, width, width};
        const auto with_vessel_from = [&](std::int64_t x) {
            return mesh_of([&](const Index3& at) { return body(at) || box_shape({x, 9, 9}, size)(at); });
        };
        EXPECT_NEAR(volume_beyond(with_vessel_from(18), 17) / bevelled_volume(size), 1, 0.02);
        // Half of it lies beyond its middle.
        EXPECT_NEAR(2 * volume_beyond(with_vessel_from(16), 25.5) / bevelled_volume(size), 1, 0.02);

        const VoxelShape canal = box_shape({9, 9, 9}, size);
        const double solid = volume_of(mesh_of([](const Index3&) { return true; }));
        const double hollow = volume_of(mesh_of([&](const Index3& at) { return !canal(at); }));
        EXPECT_NEAR((solid - hollow) / bevelled_volume(size), 1, 0.02);
    }
}

/// A ball with a radius of 10 in thick slices. Its values fall by 1 for each mm, through 0 at its surface.
Volume grey_ball() {
    const Grid grid{.size = {41, 41, 13}, .spacing = {0.6, 0.6, 2}, .origin = {-12.1, -12.2, -12.3}};
    return make_volume({.type = VoxelType::float32, .grid = grid},
                       [&](const Index3& at) { return 10 - glm::length(grid.position_of(centre_of(at))); });
}

/// The root mean square of the vertices' distances from that surface.
double roughness_of(const Mesh& mesh) {
    double sum = 0;
    for (const Vector3& vertex : mesh.vertices) sum += std::pow(glm::length(vertex) - 10, 2);
    return std::sqrt(sum / static_cast<double>(mesh.vertices.size()));
}

TEST(Surface, FromGreyValuesHasNoTerracesWithOrWithoutLabels) {
    const Volume values = grey_ball();
    const Volume mask = run_steps(device(), values, {"threshold:low=0"});
    EXPECT_GT(roughness_of(meshes_of(mask, {.smoothing = 0}).at(0)), 0.2);
    for (const Mesh& mesh : {meshes_of(values, {.smoothing = 0, .iso = 0}).at(0),
                             meshes_of(mask, {.smoothing = 0, .iso = 0}, &values).at(0)}) {
        EXPECT_TRUE(is_closed(mesh));
        EXPECT_LT(roughness_of(mesh), 0.02);
    }
    EXPECT_LT(roughness_of(meshes_of(values, {.iso = 0}).at(0)), roughness_of(meshes_of(mask).at(0)) / 2);
    EXPECT_THAT(error_of([&] { meshes_of(mask, {.iso = 0}); }), testing::HasSubstr("needs grey values"));
}

TEST(Surface, SmoothingAndDecimationKeepItClosedAndItsVolumeWithinTwoPercent) {
    const Volume ball = run_steps(device(), grey_ball(), {"threshold:low=0"});
    EXPECT_LT(roughness_of(meshes_of(ball, {.smoothing = 200}).at(0)), roughness_of(meshes_of(ball).at(0)));
    const Volume sponge =
        run_steps(device(), noise(VoxelType::uint8, {24, 24, 24}), {"gaussian:sigma=1.5", "threshold:low=128"});
    for (const Volume* mask : {&ball, &sponge}) {
        const Mesh raw = meshes_of(*mask, {.smoothing = 0}).at(0);
        for (const int rounds : {0, 20, 200}) {
            const std::size_t most = raw.triangles.size() / (mask == &ball ? 60 : 8);
            const Mesh mesh = meshes_of(*mask, {.smoothing = rounds, .triangles = most}).at(0);
            EXPECT_TRUE(is_closed(mesh));
            EXPECT_LE(mesh.triangles.size(), most);
            EXPECT_NEAR(volume_of(mesh) / volume_of(raw), 1, 0.02);
        }
    }
    EXPECT_THAT(error_of([&] { meshes_of(sponge, {.triangles = 4}); }),
                testing::HasSubstr("for all its pieces and holes"));
}

TEST(Surface, AClassNameStaysWithinItsFileName) {
    EXPECT_EQ(mesh_path("out/{label}_{name}.stl", {3, "../Lèft {label}"}), "out/3____Lèft__label_.stl");
    const TemporaryFolder folder;
    const std::vector<Mesh> twins{{{2, "Kidney"}}, {{3, "Kidney"}}};
    EXPECT_THAT(error_of([&] { write_meshes(folder / "{name}.stl", twins); }),
                testing::HasSubstr("two classes are named"));
    EXPECT_THAT(folder.names(), testing::IsEmpty());
}

TEST(Surface, OfNoiseIsClosedForEachLabel) {
    const Volume grain = noise(VoxelType::uint8, {23, 19, 17});
    const std::vector<Mesh> meshes = meshes_of(make_volume({.grid = grain.header().grid}, [&](const Index3& at) {
        return grain.at(at) < 128 ? 7 : std::fmod(grain.at(at), 3);
    }));
    ASSERT_EQ(meshes.size(), 3);
    for (const Mesh& mesh : meshes) EXPECT_TRUE(is_closed(mesh) && volume_of(mesh) > 0) << mesh.name.label;
}

}  // namespace

}  // namespace voxwright::test
