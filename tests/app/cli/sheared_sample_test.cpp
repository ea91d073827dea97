// The corners that straightening adds to a sheared scan are no part of its sample.

#include "core/io/formats.hpp"
#include "tests/support/process.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

/// Bright cubes in a dark matrix, 6 × 5 × 5 of them. All but 4 × 3 × 3 are cut by the border.
Volume cubes_on(const glm::dmat3& steps, Kind kind) {
    Grid grid{.size = {61, 49, 49}, .oriented = true, .physical = true};
    for (int axis = 0; axis < 3; ++axis) {
        grid.spacing[axis] = glm::length(steps[axis]);
        grid.axes[axis] = glm::normalize(steps[axis]);
    }
    return make_volume({.kind = kind, .grid = grid, .states_kind = true}, [&](const Index3& at) {
        const bool is_cube = std::ranges::all_of(at, [](std::int64_t index) { return (index + 3) % 12 < 7; });
        return kind == Kind::mask ? (is_cube ? 1 : 0) : is_cube ? 200 : 100;
    });
}

TEST(ShearedSample, CountsAndFractionsAreThoseOfTheStoredVoxels) {
    const TemporaryFolder folder;
    const auto summary = [&](const std::string& arguments) {
        const Finished done = run_shell("voxwright-cli measure -o t.csv " + arguments, folder.path());
        EXPECT_EQ(done.status, 0) << done.error;
        const auto number_after = [&](std::string_view title) {
            return std::stod(done.out.substr(done.out.find(title) + title.size()));
        };
        return std::pair{number_after("Particles: "), number_after("Volume fraction: ")};
    };
    const double fraction = 36.0 * 29 * 29 / (61 * 49 * 49);
    for (const glm::dmat3& steps :
         {glm::dmat3{{1, 0, 0}, {0.2, 1, 0}, {0, 0, 1}}, glm::dmat3{{1, 0, 0}, {0, 1, 0}, {0.02, -0.3, 1}},
          glm::dmat3{{-1, 0, 0}, {-0.13, 1, 0}, {0.1, 0.17, 1}}}) {
        write_volume(folder / "mask.nrrd", cubes_on(steps, Kind::mask));
        write_volume(folder / "scan.nii", cubes_on(steps, Kind::intensity));
        for (const std::string job :
             {"mask.nrrd", "mask.nrrd --memory 3M", "scan.nii otsu", "scan.nii labels:file=mask.nrrd",
              "scan.nii spacing:size=2mm crop:z=0..49 threshold:low=150"}) {
            const auto [count, found] = summary(job + " keep:border=false");
            EXPECT_EQ(count, 36) << job << ' ' << steps[1].x;
            EXPECT_NEAR(found, fraction, 0.01) << job << ' ' << steps[1].x;
        }
        // The padding is as dark as the matrix, but is none of it.
        EXPECT_NEAR(summary("scan.nii threshold:high=150").second, 1 - fraction, 0.01);
        EXPECT_NEAR(summary("mask.nrrd invert").second, 1 - fraction, 0.01);
    }
}

}  // namespace
}  // namespace voxwright::test
