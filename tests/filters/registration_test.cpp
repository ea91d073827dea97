#include <cmath>

#include "core/io/formats.hpp"
#include "core/pipeline/regridding.hpp"
#include "core/rigid_motion.hpp"
#include "filters/registration/mutual_information.hpp"
#include "filters/registration/registration.hpp"
#include "tests/support/contrasts.hpp"
#include "tests/support/series.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

using testing::HasSubstr;

class RegistrationKernels : public KernelTest {};

TEST_P(RegistrationKernels, ALevelIsTheMeanOfTheVoxelsThatAreData) {
    const Header header{.type = type(), .grid = {.size = {13, 12, 3}}, .sample = {.padding = ValueRange{0, 0}}};
    const Volume input =
        make_volume(header, [](const Index3& at) { return at[0] < 3 ? 0 : 4 * at[0] + 2 * at[1] + at[2]; });
    const Pyramid pyramid(styled_device(), upload(styled_device(), input), 2, 1, "fixed");
    const Volume level = download(styled_device(), pyramid.levels.front());
    EXPECT_TRUE(same_voxels(level, make_volume(VoxelType::float32, {6, 6, 3}, [](const Index3& at) {
                                if (at[0] == 0) return std::nan("");
                                return static_cast<double>((at[0] == 1 ? 12 : 8 * at[0] + 2) + 4 * at[1] + 1 + at[2]);
                            })));
    EXPECT_EQ(level.header().grid.origin, Vector3(0.5, 0.5, 0));
}

TEST_P(RegistrationKernels, MutualInformationIsThatOfTheSharedHalves) {
    // Only the 1 in 31 samples between the halves are neither dark nor bright.
    const auto halves = [&](int axis) {
        const Volume volume =
            make_volume(type(), {32, 32, 1}, [&](const Index3& at) { return at[axis] < 16 ? 10 : 100; });
        return Pyramid(styled_device(), upload(styled_device(), volume), 1, 1, "fixed");
    };
    const Pyramid along_x = halves(0);
    const Pyramid along_y = halves(1);
    const glm::dmat4 quarter_turn = rigid_motion(90, {0, 0, 1}, {31, 0, 0});
    const std::vector poses{glm::dmat4(1.0), quarter_turn, rigid_motion(0, {0, 0, 1}, {15.75, 0, 0}),
                            rigid_motion(0, {0, 0, 1}, {0, 0, 2})};
    const std::vector<Similarity> found = MutualInformation(styled_device(), along_x, along_y, {0, 900, 2}).at(poses);
    EXPECT_NEAR(found[0].normalised, 0, 0.005);
    EXPECT_NEAR(found[1].normalised, 0.92, 0.04);
    EXPECT_NEAR(found[1].overlap, 1, 0.04);
    EXPECT_NEAR(found[2].overlap, 0.5, 0.04);
    EXPECT_EQ(found[3].overlap, 0);
}

INSTANTIATE_TEST_SUITE_P(Styles, RegistrationKernels, KernelTest::cases(), KernelTest::case_name);

class Registration : public testing::Test {
protected:
    static glm::dmat4 align(const Volume& fixed, const Volume& moving) {
        return register_rigidly(device(), upload(device(), fixed), upload(device(), moving));
    }

    Header header_{.type = VoxelType::int16, .grid = centred_grid({44, 38, 32}, Vector3(3))};
    glm::dmat4 truth_ = rigid_motion(15, {1, -2, 2}, Vector3(2, 3, -6) * (20.0 / 7));
};

TEST_F(Registration, RecoversAKnownMotionBetweenTwoContrastsAndAlwaysGivesTheSame) {
    const Volume fixed = body_scan(header_, false, truth_);
    const Volume moving = body_scan(header_, true);
    const glm::dmat4 found = align(fixed, moving);
    EXPECT_LT(distance_at_corners(found, truth_, header_.grid), 1.5);
    EXPECT_EQ(align(fixed, moving), found);
}

TEST_F(Registration, TakesThickShearedSlicesAndLeavesOutPaddingAndNaN) {
    glm::dmat3 axes(rigid_motion(100, {0.2, 0.1, 1}, {}));
    axes[2] = glm::normalize(axes[2] + 0.3 * axes[1]);
    Grid sheared{{44, 52, 14}, {2.5, 2.5, 6}, {}, axes, true, true};
    sheared.origin = -middle_of(sheared);
    Volume moving = body_scan({.type = VoxelType::float32, .grid = sheared}, true);
    header_.sample.padding = ValueRange{-2000, -2000};
    Volume fixed = body_scan(header_, false, truth_);
    // As data, these two holes would match each other.
    for (Volume* volume : {&fixed, &moving}) {
        for_each_voxel(volume->size(), [&](const Index3& at) {
            if (volume->header().grid.position_of(centre_of(at)).x > 40)
                volume->set(at, volume == &fixed ? -2000 : std::nan(""));
        });
    }
    EXPECT_LT(distance_at_corners(align(fixed, moving), truth_, header_.grid), 1.5);
}

TEST_F(Registration, KeepsTwoImagesInTheirPlane) {
    const Header image{.grid = centred_grid({100, 90, 1}, Vector3(1.5))};
    const glm::dmat4 truth = rigid_motion(-15, {0, 0, 1}, {12, -16, 0});
    const glm::dmat4 lift = rigid_motion(0, {0, 0, 1}, {0, 0, 30});
    const Volume moving = body_scan({.grid = moved(image.grid, lift)}, true, glm::inverse(lift));
    EXPECT_LT(distance_at_corners(align(body_scan(image, false, truth), moving), lift * truth, image.grid), 0.75);
}

TEST_F(Registration, RefusesWhatItCannotAlign) {
    const Volume fixed = body_scan(header_, false);
    const auto error = [&](const Volume& moving) { return error_of([&] { align(fixed, moving); }); };
    const auto with_values = [](const Header& header, const Volume& values) {
        return make_volume(header, [&](const Index3& at) { return values.at(at); });
    };
    Header far = header_;
    far.grid.origin.z += 500;
    EXPECT_THAT(error(with_values(far, fixed)), HasSubstr("do not overlap"));
    EXPECT_THAT(error(Volume(header_)), HasSubstr("moving scan has the same value everywhere"));
    EXPECT_THAT(error(noise(VoxelType::uint8, {30, 2, 2})), HasSubstr("too few"));
    EXPECT_THAT(error(noise(VoxelType::uint8, {30, 30, 30})), HasSubstr("voxel size"));
    const Header image{.grid = centred_grid({100, 90, 1}, Vector3(1.5))};
    EXPECT_THAT(
        error_of([&] { align(body_scan(image, false), with_values(image, noise(VoxelType::uint8, image.grid.size))); }),
        HasSubstr("chance"));
}

TEST_F(Registration, CanBeCancelledAndGivesItsMemoryBack) {
    const Volume scan = body_scan(header_, false);
    const std::int64_t in_use = device().memory().in_use;
    int polls = 0;
    const Device::Watch watch(device(), {.should_stop = [&] { return ++polls > 50; }});
    EXPECT_THROW(align(scan, scan), Cancelled);
    EXPECT_EQ(device().memory().in_use, in_use);
}

TEST_F(Registration, FindsTheSameForTwoVisitsFromAnotherStart) {
    if (!std::filesystem::exists(shared_data() / "pairs")) GTEST_SKIP() << "the real scans are not here";
    const DeviceVolume fixed = upload(device(), read_volume(shared_data() / "pairs/visit_1.nii.gz"));
    DeviceVolume moving = upload(device(), read_volume(shared_data() / "pairs/visit_2.nii.gz"));
    const glm::dmat4 found = register_rigidly(device(), fixed, moving);
    moving.header.grid = moved(moving.header.grid, truth_);
    EXPECT_LT(distance_at_corners(register_rigidly(device(), fixed, moving), truth_ * found, fixed.header.grid), 0.36);
}

}  // namespace
}  // namespace voxwright::test
