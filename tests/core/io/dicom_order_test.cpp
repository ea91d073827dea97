#include <cmath>

#include "tests/support/dicom_builder.hpp"

namespace voxwright::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

class DicomOrder : public DicomFiles {
protected:
    /// Two volumes whose names and instance numbers give another order at each position.
    void add_two_volumes(const DicomTexts& first, const DicomTexts& second) {
        for (const int z : {0, 1, 2}) {
            for (const int turn : {0, 1}) {
                const bool is_first = (z + turn) % 2 == 1;
                DicomTexts texts = is_first ? first : second;
                texts[DCM_InstanceNumber] = std::to_string(count_);
                add(2 * z, (is_first ? 10 : 20) + z, texts);
            }
        }
    }

    void add_pass(std::initializer_list<double> heights, int value, int acquisition, double thickness) {
        for (const double height : heights)
            add(height, value,
                {{DCM_AcquisitionNumber, std::to_string(acquisition)},
                 {DCM_SliceThickness, fmt::format("{}", thickness)}});
    }
};

TEST_F(DicomOrder, EchoesAndComponentsAreChannels) {
    for (const auto& [tag, first, second] : {std::tuple(DCM_EchoNumbers, "1", "2"),
                                             {DCM_EchoTime, "4.6", "11"},
                                             {DCM_ImageType, R"(ORIGINAL\PRIMARY\M)", R"(ORIGINAL\PRIMARY\P)"},
                                             {DCM_ImageType, R"(ORIGINAL\PRIMARY)", R"(DERIVED\PRIMARY\WATER)"}}) {
        clear();
        add_two_volumes({{tag, first}}, {{tag, second}});
        EXPECT_THAT(column(), ElementsAre(10, 11, 12)) << second;
        EXPECT_THAT(column({.channel = 1}), ElementsAre(20, 21, 22));
        EXPECT_THAT(column({.time = 1}), ElementsAre(20, 21, 22));
        EXPECT_THAT(warnings(), HasSubstr("2 channels"));
    }
}

TEST_F(DicomOrder, TimePointsGoByWhatTheyAreBeforeTheirNumbers) {
    for (const DcmTagKey& tag : {DCM_TemporalPositionIdentifier, DCM_AcquisitionNumber, DCM_TriggerTime,
                                 DCM_DiffusionBValue, DCM_FrameReferenceTime, DCM_AcquisitionTime}) {
        clear();
        add_two_volumes({{tag, "09"}}, {{tag, "10"}});
        EXPECT_THAT(column(), ElementsAre(10, 11, 12)) << tag;
        EXPECT_THAT(column({.time = 1}), ElementsAre(20, 21, 22)) << tag;
    }
}

TEST_F(DicomOrder, EchoesAndTimePointsAreChosenIndependently) {
    for (const int echo : {2, 1}) {
        for (const int time : {3, 1, 2}) {
            for (const int z : {0, 1})
                add(z, 100 * echo + 10 * time + z,
                    {{DCM_EchoNumbers, std::to_string(echo)}, {DCM_TemporalPositionIdentifier, std::to_string(time)}});
        }
    }
    EXPECT_THAT(column({.channel = 1, .time = 2}), ElementsAre(230, 231));
    EXPECT_THAT(column({.time = 1}), ElementsAre(120, 121));
    EXPECT_THAT(warnings(), HasSubstr("0 (echo 1) or 1 (echo 2)"));
}

TEST_F(DicomOrder, TriggerTimesMayDifferFromSliceToSlice) {
    for (const int z : {0, 1, 2}) {
        for (const int phase : {z % 2, 1 - z % 2})
            add(z, 10 * phase + z, {{DCM_TriggerTime, std::to_string((400 + 9 * z) * phase + z)}});
    }
    EXPECT_THAT(column({.time = 1}), ElementsAre(10, 11, 12));
}

TEST_F(DicomOrder, DiffusionKeepsTheOrderOfItsAcquisition) {
    for (const int b : {0, 1000, 0, 500}) {
        for (const int z : {0, 1})
            add(z, count_, {{DCM_DiffusionBValue, std::to_string(b)}, {DCM_InstanceNumber, std::to_string(count_)}});
    }
    for (const int time : {0, 1, 2, 3}) EXPECT_THAT(column({.time = time}), ElementsAre(2 * time, 2 * time + 1));
}

TEST_F(DicomOrder, ASliceThatOneTimePointLacksIsNotTakenFromAnother) {
    for (const int time : {1, 2}) {
        for (const int z : {0, 1, 2, 3, 4}) {
            if (time == 2 || z != 2) add(z, 100 * time + z, {{DCM_TemporalPositionIdentifier, std::to_string(time)}});
        }
    }
    EXPECT_THAT(column(), ElementsAre(100, 101, 102, 103, 104));
    EXPECT_THAT(warnings(), HasSubstr("only 4 of the series' 5 slices"));
    EXPECT_THAT(column({.time = 1}), ElementsAre(200, 201, 202, 203, 204));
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
    std::vector<Path> paths;
    for (int z = 0; z < 40; ++z)
        paths.push_back(add(std::round(6.25 * z) / 10, 2 * z, {{DCM_SliceThickness, "0.625"}}));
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

TEST_F(DicomOrder, EchoesWithoutPositionsDoNotMix) {
    for (const int z : {1, 2, 3}) {
        for (const int echo : {2, 1})
            add(0, echo,
                {{DCM_ImagePositionPatient, ""},
                 {DCM_EchoNumbers, std::to_string(echo)},
                 {DCM_InstanceNumber, std::to_string(z)}});
    }
    EXPECT_THAT(column(), testing::AllOf(testing::SizeIs(3), Each(1)));
}

TEST_F(DicomOrder, GatedSpectLiesWhereItsDetectorAndTheSignOfItsSpacingSay) {
    DicomImageFile image({{DCM_SOPClassUID, UID_NuclearMedicineImageStorage},
                          {DCM_ImagePositionPatient, ""},
                          {DCM_ImageOrientationPatient, ""},
                          {DCM_SpacingBetweenSlices, "-4"},
                          {DCM_SliceVector, R"(1\2\3\1\2\3)"},
                          {DCM_TimeSlotVector, R"(1\1\1\2\2\2)"}});
    DicomImageFile::add_item(
        image.dataset(), DCM_DetectorInformationSequence,
        {{DCM_ImagePositionPatient, R"(5\6\10)"}, {DCM_ImageOrientationPatient, R"(1\0\0\0\1\0)"}});
    image.set_frames({1, 2, 3, 4, 5, 6});
    image.save(next_path());
    EXPECT_THAT(column({.time = 1}), ElementsAre(6, 5, 4));
    EXPECT_THAT(as_array(read().header().grid.position_of({0, 0, 0})), ElementsAre(5, 6, 2));
    EXPECT_EQ(read().header().grid.spacing[2], 4);
}

}  // namespace
}  // namespace voxwright::test
