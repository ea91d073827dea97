#include <cmath>
#include <map>
#include <numbers>

#include <gmock/gmock.h>

#include "core/io/mesh_file.hpp"
#include "filters/measure/surface.hpp"
#include "tests/support/particles.hpp"

namespace voxwright::test {

namespace {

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
                        .axes = {{{way, 0, 0}, {0, 1, 0}, {0, 0, 1}}}};
        const Vector3 centre{0.3, -0.4, 0.2};
        const std::vector<Mesh> meshes = surfaces_of(mask_of(grid, {{centre, {10, 10, 10}}}));
        ASSERT_EQ(meshes.size(), 1);
        EXPECT_TRUE(is_closed(meshes[0]));
        EXPECT_NEAR(volume_of(meshes[0]) / (4000 * std::numbers::pi / 3), 1, 0.02);
        for (const Vector3& vertex : meshes[0].vertices) ASSERT_NEAR(length_of(difference(vertex, centre)), 10, 0.4);
    }
}

TEST(Surface, AClassNameStaysWithinItsFileName) {
    EXPECT_EQ(mesh_path("out/{label}_{name}.stl", {3, "../Lèft {label}"}), "out/3____Lèft__label_.stl");
    const TemporaryFolder folder;
    const std::vector<Mesh> twins{{{2, "Kidney"}}, {{3, "Kidney"}}};
    EXPECT_THAT(error_of([&] { write_meshes(folder / "{name}.stl", twins); }),
                testing::HasSubstr("two classes are named"));
    EXPECT_THAT(folder.names(), testing::IsEmpty());
}

TEST(Surface, OfNoiseIsClosedForEachLabelButTheBackground) {
    const Volume grain = noise(VoxelType::uint8, {23, 19, 17});
    const std::vector<Mesh> meshes =
        surfaces_of(make_volume({.grid = grain.header().grid, .background = 1},
                                [&](const Index3& at) { return grain.at(at) < 128 ? 7 : std::fmod(grain.at(at), 3); }));
    ASSERT_EQ(meshes.size(), 2);
    for (const Mesh& mesh : meshes) EXPECT_TRUE(is_closed(mesh) && volume_of(mesh) > 0) << mesh.name.label;
}

}  // namespace

}  // namespace voxwright::test
