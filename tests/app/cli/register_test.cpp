#include <cmath>
#include <sstream>

#include "core/io/formats.hpp"
#include "tests/support/contrasts.hpp"
#include "tests/support/process.hpp"
#include "tests/support/series.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

using testing::HasSubstr;

class RegisterCommand : public testing::Test {
protected:
    void SetUp() override {
        write_volume(folder_ / "fixed.nrrd", body_scan(header_, false, truth_));
        write_volume(folder_ / "moving.nrrd", body_scan({.grid = centred_grid({50, 44, 24}, {3, 3, 4.5})}, true));
    }

    [[nodiscard]] Finished cli(const std::string& arguments) const {
        return run_shell("voxwright-cli register " + arguments, folder_.path());
    }

    TemporaryFolder folder_;
    Header header_{.type = VoxelType::int16, .grid = centred_grid({44, 38, 32}, Vector3(3))};
    glm::dmat4 truth_ = rigid_motion(15, {2, 1, -2}, {0, 12, 16});
};

TEST_F(RegisterCommand, WritesTheMovingScanOnTheFixedGridAndItksTransform) {
    const Finished done = cli("moving.nrrd --to fixed.nrrd -o out.nrrd --transform out.tfm --quiet");
    ASSERT_EQ(done.status, 0) << done.error;
    EXPECT_EQ(done.error, "");

    const std::string text = read_text(folder_ / "out.tfm");
    const std::string start =
        "#Insight Transform File V1.0\n#Transform 0\nTransform: AffineTransform_double_3_3\nParameters:";
    ASSERT_THAT(text, testing::StartsWith(start));
    EXPECT_THAT(text, testing::EndsWith("\nFixedParameters: 0 0 0\n"));
    std::istringstream numbers(text.substr(start.size()));
    glm::dmat4 found(1.0);
    for (int i = 0; i < 12; ++i) numbers >> (i < 9 ? found[i % 3][i / 3] : found[3][i - 9]);
    EXPECT_LT(distance_at_corners(found, truth_, header_.grid), 1.5);

    const Volume result = read_volume(folder_ / "out.nrrd");
    EXPECT_TRUE(is_same_grid(result.header().grid, header_.grid));
    const Volume expected = body_scan(header_, true, truth_);
    double difference = 0;
    for_each_voxel(result.size(), [&](const Index3& at) { difference += std::abs(result.at(at) - expected.at(at)); });
    // The noise alone gives 3.
    EXPECT_LT(difference / static_cast<double>(voxel_count(result.size())), 5);
}

TEST_F(RegisterCommand, GuardsItsInputsAndWritesNothingIfItFails) {
    Header far = header_;
    far.grid.origin.x += 400;
    write_volume(folder_ / "far.nrrd", make_volume(far, [](const Index3& at) { return at[0] * at[1]; }));
    const auto expect_refusal = [&](const std::string& arguments, int status, const char* cause) {
        const Finished done = cli(arguments);
        EXPECT_EQ(done.status, status) << arguments;
        EXPECT_THAT(done.error, HasSubstr(cause));
    };
    expect_refusal("moving.nrrd --to fixed.nrrd -o fixed.nrrd", 2, "--overwrite");
    expect_refusal("moving.nrrd --to fixed.nrrd -o out.nrrd --transform far.nrrd", 2, ".tfm");
    expect_refusal("moving.nrrd --to fixed.nrrd -o out.nrrd --transform none/out.tfm", 1, "none/out.tfm");
    expect_refusal("far.nrrd --to fixed.nrrd -o out.nrrd --transform out.tfm", 1, "do not overlap");
    EXPECT_THAT(folder_.names(), testing::UnorderedElementsAre("fixed.nrrd", "moving.nrrd", "far.nrrd"));
}

}  // namespace
}  // namespace voxwright::test
