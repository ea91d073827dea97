#include <cmath>

#include "tests/support/dicom_builder.hpp"

namespace voxwright::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class DicomOrder : public DicomFiles {
protected:
    void add_pass(std::initializer_list<double> heights, int value, int acquisition, double thickness) {
        for (const double height : heights)
            add(height, value,
                {{DCM_AcquisitionNumber, std::to_string(acquisition)},
                 {DCM_SliceThickness, fmt::format("{}", thickness)}});
    }
};

TEST_F(DicomOrder, StationsThatOnlyTheirNumbersShowMayShareTheirEnds) {
    for (const int first : {0, 6}) {
        for (int z = first; z < first + 8; ++z) add(z, z, {{DCM_InstanceNumber, std::to_string(count_)}});
    }
    EXPECT_THAT(column(), ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13));
}

TEST_F(DicomOrder, StacksSideBySideAreSeries) {
    for (const double offset : {0.0, 0.5}) {
        clear();
        for (const int z : {0, 1, 2, 3, 4}) {
            for (const int side : {z % 2, 1 - z % 2})
                add(0, 100 * side + z,
                    {{DCM_ImagePositionPatient, fmt::format(R"({}\{}\{})", 80 * side - 40, 0, 2 * z + offset * side)},
                     {DCM_InstanceNumber, std::to_string(count_)}});
        }
        EXPECT_EQ(column(), five_from(0));
        EXPECT_EQ(column({.series = "1.2"}), five_from(100));
        EXPECT_EQ(read({.series = "1.2"}).header().grid.origin[0], 40);
        EXPECT_EQ(open_volume(folder_.path())->choices().times, 1);
        EXPECT_THAT(warnings(), testing::AllOf(HasSubstr("1 (right, 5 images"), HasSubstr("1.2 (left, 5 images")));
    }
}

TEST_F(DicomOrder, AFolderThatChangesWhileItIsOpenIsReadAnew) {
    add(0, 1);
    add(1, 2);
    const auto reader = open_volume(folder_.path());
    EXPECT_THAT(column(), ElementsAre(1, 2));
    const Path third = add(2, 3);
    EXPECT_THAT(column(), ElementsAre(1, 2, 3));
    const auto later = open_volume(folder_.path());
    std::filesystem::rename(add(-1, 4), third);
    EXPECT_THAT(column(), ElementsAre(4, 1, 2));
}

TEST_F(DicomOrder, SeriesWithoutUidsGoByTheirNumbersAndPatients) {
    for (const DcmTagKey& tag : {DCM_SeriesNumber, DCM_PatientID}) {
        clear();
        for (const int z : {0, 1, 2, 3, 4}) add(z, z, {{DCM_SeriesInstanceUID, ""}, {tag, z < 3 ? "1" : "2"}});
        EXPECT_THAT(column(), ElementsAre(0, 1, 2));
        EXPECT_THAT(column({.series = tag == DCM_PatientID ? "1.2" : "2"}), ElementsAre(3, 4));
    }
}

TEST_F(DicomOrder, PassesThatOnlyTheirOrderShowsAreSeparateSeries) {
    for (const DcmTagKey& tag : {DCM_InstanceNumber, DCM_AcquisitionTime}) {
        for (const double offset : {0.7, 1.0}) {
            clear();
            for (const int pass : {0, 1}) {
                for (const int z : {0, 1, 2, 3, 4}) {
                    const int value = tag == DCM_InstanceNumber ? count_ : 101000 + 100 * pass;
                    add(2 * z + offset * pass, 100 * pass + z,
                        {{tag, std::to_string(value)}, {DCM_SliceThickness, "2"}});
                }
            }
            EXPECT_EQ(column(), five_from(0)) << tag << offset;
            EXPECT_EQ(column({.series = "1.2"}), five_from(100));
            EXPECT_THAT(warnings(), HasSubstr("1.2 (pass 2, 5 images"));
        }
    }
}

TEST_F(DicomOrder, SlicesTakenInInterleavedOrderAreOneVolume) {
    for (const char* thickness : {"", "2", "2.5"}) {
        clear();
        for (const int z : {0, 2, 4, 6, 1, 3, 5, 7})
            add(2 * z, z, {{DCM_InstanceNumber, std::to_string(count_)}, {DCM_SliceThickness, thickness}});
        EXPECT_THAT(column(), ElementsAre(0, 1, 2, 3, 4, 5, 6, 7)) << thickness;
        EXPECT_EQ(warnings(), "");
    }
}

TEST_F(DicomOrder, ADimensionIndexPartsPasses) {
    for (const char* indices : {R"({0}\{1})", R"(1\{1}\{0})"}) {
        DicomImageFile image({{DCM_SOPClassUID, UID_EnhancedMRImageStorage}});
        const std::vector values{11, 21, 12, 22, 13, 23};
        for (const int value : values) {
            const int pass = value / 10;
            image.add_groups(2 * (value % 10) + 0.5 * pass,
                             {{DCM_DimensionIndexValues, fmt::format(fmt::runtime(indices), pass, value % 10)}});
        }
        image.set_frames(values);
        image.save(folder_ / "a");
        EXPECT_THAT(column(), ElementsAre(11, 12, 13)) << indices;
        EXPECT_THAT(column({.series = "1.2"}), ElementsAre(21, 22, 23));
    }
}

TEST_F(DicomOrder, StacksAreJoinedOnlyIfTheyLieEndToEnd) {
    for (const int gap : {0, 10}) {
        DicomImageFile image({{DCM_SOPClassUID, UID_EnhancedMRImageStorage}});
        for (const int z : {0, 1, 2, 3, 4}) image.add_groups(z < 3 ? z : z + gap, {{DCM_StackID, z < 3 ? "2" : "1"}});
        image.set_frames({0, 1, 2, 3, 4});
        image.save(folder_ / "a");
        EXPECT_EQ(column(), gap == 0 ? five_from(0) : std::vector<double>({0, 1, 2}));
    }
}

TEST_F(DicomOrder, AcquisitionsThatOverlapALittleAreOneVolume) {
    add_pass({0, 2, 4, 6, 8, 10}, 1, 1, 2);
    add_pass({8, 10, 12, 14, 16}, 2, 2, 2);
    EXPECT_THAT(column(), ElementsAre(1, 1, 1, 1, 1, 1, 2, 2, 2));
    clear();
    add_pass({0, 2.5, 5, 7.5, 10, 12.5, 15, 17.5}, 1, 1, 2.5);
    add_pass({14, 19, 24, 29, 34, 39}, 2, 2, 5);
    const Grid grid = read().header().grid;
    EXPECT_NEAR(grid.position_of({0, 0, static_cast<double>(grid.size[2] - 1)})[2], 39, 1e-9);
    EXPECT_EQ(grid.origin[2], 0);
}

TEST_F(DicomOrder, CoarselyRoundedPositionsKeepTheirCountAndStep) {
    for (const auto& [first, step, thickness, per_mm] : {std::tuple(-301.13, 0.625, "0.625", 10),
                                                         {-101.13, 0.25, "0.5", 10},
                                                         {0.01, 2.5, "2.5", 1},
                                                         {-30.1, 1.25, "1.25", 1}}) {
        clear();
        std::vector<Path> paths;
        for (int z = 0; z < 40; ++z) {
            const auto height = static_cast<float>(std::round((first + step * z) * per_mm) / per_mm);
            paths.push_back(add(std::round(height * 1e6) / 1e6, 2 * z, {{DCM_SliceThickness, thickness}}));
        }
        const std::vector<double> whole = column();
        EXPECT_EQ(whole.size(), 40) << step;
        EXPECT_NEAR(read().header().grid.spacing[2], step, 1e-9);
        EXPECT_EQ(warnings(), "");
        if (step < 2) continue;
        std::filesystem::remove(paths[7]);
        EXPECT_EQ(column(), whole);
    }
}

TEST_F(DicomOrder, FramesOfAnEnhancedImageMayComeInAnyOrder) {
    for (const DcmTagKey& tag : {DCM_TemporalPositionIndex, DCM_DimensionIndexValues, DCM_StackID}) {
        clear();
        DicomImageFile image({{DCM_SOPClassUID, UID_EnhancedMRImageStorage}});
        DicomImageFile::add_item(DicomImageFile::add_item(image.dataset(), DCM_SharedFunctionalGroupsSequence),
                                 DCM_PixelValueTransformationSequence, {{DCM_RescaleSlope, "2"}});
        const std::vector values{21, 11, 12, 22, 23, 13};
        for (const int value : values) {
            const std::string place = tag == DCM_DimensionIndexValues ? fmt::format(R"({}\)", value % 10) : "";
            image.add_groups(3 * (value % 10), {{tag, place + std::to_string(value / 10)}});
        }
        image.set_frames(values);
        image.save(next_path());
        EXPECT_THAT(column(), ElementsAre(22, 24, 26)) << tag;
        EXPECT_THAT(column(tag == DCM_StackID ? OpenOptions{.series = "1.2"} : OpenOptions{.time = 1}),
                    ElementsAre(42, 44, 46));
        EXPECT_EQ(read().header().grid.spacing[2], 3);
    }
}

TEST_F(DicomOrder, AcquisitionsThatOverlapAreSeparateSeries) {
    for (const double offset : {1.0, -1.0, 2.5, 10.0}) {
        clear();
        add_pass({offset, offset + 5, offset + 10, offset + 15}, 20, 2, 5);
        add_pass({0, 5, 10, 15}, 10, 1, 5);
        EXPECT_THAT(column(), ElementsAre(10, 10, 10, 10)) << offset;
        EXPECT_THAT(column({.series = "1.2"}), ElementsAre(20, 20, 20, 20));
        EXPECT_THAT(warnings(), HasSubstr("1.2 (acquisition 2, 4 images"));
    }
}

TEST_F(DicomOrder, AcquisitionsThatContinueOrCompleteEachOtherAreOneVolume) {
    add_pass({0, 2, 4}, 1, 1, 2);
    add_pass({4, 6, 8}, 2, 2, 2);
    add_pass({10}, 3, 3, 2);
    EXPECT_THAT(column(), ElementsAre(1, 1, 1, 2, 2, 3));
    clear();
    add_pass({0, 4, 8}, 1, 1, 2);
    add_pass({2, 6}, 2, 2, 2);
    EXPECT_THAT(column(), ElementsAre(1, 2, 1, 2, 1));
    EXPECT_EQ(warnings(), "");
}

TEST_F(DicomOrder, JitterMakesNoSlices) {
    for (const int z : {0, 1, 2}) {
        for (const int time : {1, 2})
            add(2 * z + (time == 1 ? 1e-4 : -1e-4) * (z - 1), 10 * time + z,
                {{DCM_InstanceNumber, std::to_string(time)}});
    }
    EXPECT_THAT(column(), ElementsAre(10, 11, 12));
    EXPECT_THAT(column({.time = 1}), ElementsAre(20, 21, 22));
}

TEST_F(DicomOrder, SlicesMayBeFarCloserThanPixels) {
    for (int z = 0; z < 30; ++z) add(0.004 * z, z);
    EXPECT_EQ(read().size()[2], 30);
}

TEST_F(DicomOrder, RoundedPositionsAreEven) {
    std::vector<Path> paths(40);
    for (int z = 0; z < 40; ++z) paths[z] = add(std::round(6.25 * z) / 10, 2 * z, {{DCM_SliceThickness, "0.625"}});
    const std::vector<double> whole = column();
    EXPECT_EQ(whole.size(), 40);
    EXPECT_DOUBLE_EQ(read().header().grid.spacing[2], 0.625);
    EXPECT_EQ(warnings(), "");
    std::filesystem::remove(paths[7]);
    EXPECT_EQ(column(), whole);
    clear();
    for (int z = 0; z < 20; ++z) add(std::nearbyint(2.5 * z) / 10, z, {{DCM_SliceThickness, "0.25"}});
    EXPECT_EQ(read().size()[2], 20);
    EXPECT_DOUBLE_EQ(read().header().grid.spacing[2], 0.25);
}

TEST_F(DicomOrder, ThickSlicesThatTouchArePaddedNowhere) {
    add_pass({0, 2.5, 5, 7.5, 10, 12.5}, 30, 1, 2.5);
    add_pass({17.5, 25, 32.5}, 40, 2, 7.5);
    EXPECT_THAT(column(), ElementsAre(30, 30, 30, 30, 30, 30, 35, 40, 40, 40, 40, 40, 40, 40));
    add_pass({-2.5}, 0, 3, 2.5);
    add_pass({55}, 50, 4, 7.5);
    const std::vector<double> values = column();
    ASSERT_EQ(values.size(), 24);
    EXPECT_THAT(std::vector(values.begin() + 7, values.end()),
                ElementsAre(35, 40, 40, 40, 40, 40, 40, 40, 40, 0, 0, 0, 0, 0, 0, 50, 50));
}

}  // namespace
}  // namespace voxwright::test
