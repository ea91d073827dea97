#include <cmath>

#include "tests/support/dicom_builder.hpp"

namespace voxwright::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

/// A private attribute, and its bytes in each of two volumes.
struct PrivatePair {
    std::string creator;
    Uint16 group = 0;
    Uint16 element = 0;
    std::string first;
    std::string second;
};

class DicomTimePoints : public DicomFiles {
protected:
    /// Two volumes whose names and instance numbers give another order at each position.
    void add_two_volumes(const DicomTagTexts& first, const DicomTagTexts& second) {
        for (const int z : {0, 1, 2}) {
            for (const int turn : {0, 1}) {
                const bool is_first = (z + turn) % 2 == 1;
                DicomTagTexts texts = is_first ? first : second;
                texts[DCM_InstanceNumber] = std::to_string(count_);
                add(2 * z, (is_first ? 10 : 20) + z, texts);
            }
        }
    }

    void add_two_private_volumes(const PrivatePair& pair) {
        clear();
        for (const int value : {20, 10, 11, 21, 22, 12}) {
            DicomImageFile image({{DCM_ImagePositionPatient, fmt::format(R"(0\0\{})", value % 10)}});
            image.put_unknown({pair.group, 0x11}, pair.creator + (pair.creator.size() % 2 == 1 ? " " : ""));
            image.put_unknown({pair.group, static_cast<Uint16>(0x1100 | pair.element)},
                              value < 20 ? pair.first : pair.second);
            image.set_frames({value});
            image.save(next_path());
        }
    }
};

TEST_F(DicomTimePoints, EchoesAndComponentsAreChannels) {
    for (const auto& [tag, first, second] : {std::tuple(DCM_EchoNumbers, "1", "2"),
                                             {DCM_EchoTime, "4.6", "11"},
                                             {DCM_KVP, "80", "140"},
                                             {DCM_SliceThickness, "2", "4"},
                                             {DCM_ConvolutionKernel, "B30f", "B70f"},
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

TEST_F(DicomTimePoints, TimePointsGoByWhatTheyAreBeforeTheirNumbers) {
    for (const DcmTagKey& tag : {DCM_TemporalPositionIdentifier, DCM_AcquisitionNumber, DCM_TriggerTime,
                                 DCM_DiffusionBValue, DCM_FrameReferenceTime, DCM_AcquisitionTime}) {
        clear();
        add_two_volumes({{tag, "09"}}, {{tag, "10"}});
        EXPECT_THAT(column(), ElementsAre(10, 11, 12)) << tag;
        EXPECT_THAT(column({.time = 1}), ElementsAre(20, 21, 22)) << tag;
    }
}

TEST_F(DicomTimePoints, EchoesAndTimePointsAreChosenIndependently) {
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

TEST_F(DicomTimePoints, TriggerTimesMayDifferFromSliceToSlice) {
    for (const int z : {0, 1, 2}) {
        for (const int phase : {z % 2, 1 - z % 2})
            add(z, 10 * phase + z, {{DCM_TriggerTime, std::to_string((400 + 9 * z) * phase + z)}});
    }
    EXPECT_THAT(column({.time = 1}), ElementsAre(10, 11, 12));
}

TEST_F(DicomTimePoints, DiffusionKeepsTheOrderOfItsAcquisition) {
    for (const int b : {0, 1000, 0, 500}) {
        for (const int z : {0, 1})
            add(z, count_, {{DCM_DiffusionBValue, std::to_string(b)}, {DCM_InstanceNumber, std::to_string(count_)}});
    }
    for (const int time : {0, 1, 2, 3}) EXPECT_THAT(column({.time = time}), ElementsAre(2 * time, 2 * time + 1));
}

TEST_F(DicomTimePoints, ASliceThatOneTimePointLacksIsNotTakenFromAnother) {
    for (const int time : {1, 2}) {
        for (const int z : {0, 1, 2, 3, 4}) {
            if (time == 2 || z != 2) add(z, 100 * time + z, {{DCM_TemporalPositionIdentifier, std::to_string(time)}});
        }
    }
    EXPECT_THAT(column(), ElementsAre(100, 101, 102, 103, 104));
    EXPECT_THAT(warnings(), HasSubstr("only 4 of the series' 5 slices"));
    EXPECT_THAT(column({.time = 1}), ElementsAre(200, 201, 202, 203, 204));
}

TEST_F(DicomTimePoints, AMissingImageIsFoundByTheTimesOfItsNeighbours) {
    // The hour changes between the time points.
    const std::array minutes{"0958", "0959", "1000"};
    for (const int lacking : {0, 1, 2}) {
        clear();
        for (const int time : {0, 1, 2}) {
            for (const int z : {0, 1, 2, 3, 4}) {
                if (time != lacking || z != 2)
                    add(z, 100 * time + z, {{DCM_AcquisitionTime, fmt::format("{}{}5", minutes.at(time), z)}});
            }
        }
        for (const int time : {0, 1, 2}) EXPECT_EQ(column({.time = time}), five_from(100 * time)) << lacking;
    }
}

TEST_F(DicomTimePoints, AMissingImageIsFoundByTriggerTimesOrNumbersOrElseRefused) {
    const auto add_cine = [&](const DcmTagKey& tag, int slice_stride, int phase_stride) {
        clear();
        for (const int z : {0, 1, 2, 3, 4}) {
            for (const int phase : {0, 1, 2, 3}) {
                if (phase != 1 || z != 2)
                    add(z, 100 * phase + z, {{tag, std::to_string(slice_stride * z + phase_stride * phase)}});
            }
        }
    };
    for (const auto& [tag, slice_stride, phase_stride] :
         {std::tuple(DCM_TriggerTime, 1, 40), {DCM_InstanceNumber, 1, 5}, {DCM_InstanceNumber, 4, 1}}) {
        add_cine(tag, slice_stride, phase_stride);
        for (const int time : {0, 1, 2, 3}) EXPECT_EQ(column({.time = time}), five_from(100 * time)) << slice_stride;
    }
    add_cine(DCM_InstanceNumber, 1, 0);
    EXPECT_THAT(refusal(), HasSubstr("different numbers of images"));
}

TEST_F(DicomTimePoints, ImagesThatNothingTellsApartAreRefusedUnlessEachVolumeHasAFolder) {
    std::map<int, Path> paths;
    for (const int value : {20, 10, 11, 21})
        paths[value] = add(value % 10, value, {{DCM_InstanceNumber, std::to_string(value % 10)}});
    EXPECT_THAT(refusal(), HasSubstr("nothing else tells which volume"));
    for (const auto& [value, path] : paths) {
        const Path own = folder_ / std::to_string(value / 10);
        std::filesystem::create_directory(own);
        std::filesystem::rename(path, own / path.filename());
    }
    EXPECT_THAT(column(), ElementsAre(10, 11));
    EXPECT_THAT(column({.time = 1}), ElementsAre(20, 21));
}

TEST_F(DicomTimePoints, TheRemainsOfAnEarlierVolumeAreNotSplicedIn) {
    // Each has what a time point adds to the value, and what a slice adds.
    for (const auto& [tag, by_time, by_slice] : {std::tuple(DCM_TriggerTime, 400, 0),
                                                 {DCM_TriggerTime, 400, 7},
                                                 {DCM_DiffusionBValue, 1000, 0},
                                                 {DCM_EchoTime, 20, 0},
                                                 {DCM_AcquisitionTime, 20, 1},
                                                 {DCM_InstanceNumber, 6, 1}}) {
        for (const std::vector<int>& remains : {std::vector{0, 1, 2}, {1, 4}, {5}}) {
            clear();
            for (const int z : remains) add(z, z, {{tag, std::to_string(101000 + by_slice * z)}});
            for (const int z : {0, 1, 2, 3, 4, 5})
                add(z, 100 + z, {{tag, std::to_string(101000 + by_time + by_slice * z)}});
            EXPECT_THAT(column(), ElementsAre(100, 101, 102, 103, 104, 105))
                << tag << by_slice << ' ' << remains.size();
            EXPECT_THAT(warnings(),
                        HasSubstr(fmt::format("{} of the {} were passed over", remains.size(), remains.size() + 6)));
        }
    }
}

TEST_F(DicomTimePoints, VolumesThatEachLackMuchAreKeptApartOrRefused) {
    const auto add_both = [&](const DcmTagKey& tag, int by_slice) {
        clear();
        for (const int z : {0, 1, 2, 3, 4}) add(z, z, {{tag, std::to_string(100 + by_slice * z)}});
        for (const int z : {2, 3, 4, 5, 6}) add(z, 100 + z, {{tag, std::to_string(500 + by_slice * z)}});
    };
    add_both(DCM_TriggerTime, 0);
    EXPECT_EQ(column(), five_from(0));
    EXPECT_EQ(column({.time = 1}), five_from(102));
    add_both(DCM_TriggerTime, 3);
    EXPECT_THAT(refusal(), HasSubstr("different numbers of images"));
    add_both(DCM_EchoTime, 0);
    EXPECT_THAT(refusal(), HasSubstr("different numbers of images"));
    clear();
    for (const int z : {0, 0, 1, 2, 2, 3, 4, 4, 5}) add(z, z, {{DCM_InstanceNumber, std::to_string(count_)}});
    EXPECT_THAT(refusal(), HasSubstr("different numbers of images"));
}

TEST_F(DicomTimePoints, TimePointsOfATiltedStackMayDriftSideways) {
    for (const int time : {0, 1}) {
        for (const int z : {0, 1, 2, 3, 4})
            add(0, 100 * time + z,
                {{DCM_ImagePositionPatient, fmt::format(R"({}\{}\{})", 0.6 * time, 2 * z, 4 * z)},
                 {DCM_TemporalPositionIdentifier, std::to_string(time)}});
    }
    EXPECT_EQ(column({.time = 1, .regrids = false}), five_from(100));
}

TEST_F(DicomTimePoints, PrivateDiffusionAttributesSortTimePoints) {
    const auto bytes = [](auto... values) {
        const std::array all{values...};
        return std::string(reinterpret_cast<const char*>(all.data()), sizeof(all));
    };
    const std::vector<PrivatePair> pairs{
        {"SIEMENS MR HEADER", 0x0019, 0x0c, "50", "1000"},
        {"SIEMENS MR HEADER", 0x0019, 0x0e, bytes(0.0, 0.0, -1.0), bytes(0.0, 0.0, 1.0)},
        {"GEMS_PARM_01", 0x0043, 0x39, R"(1000000050\8\0\0)", R"(1000\8\0\0)"},
        {"GEMS_ACQU_01", 0x0019, 0xbd, "-0.5", "0.50"},
        {"Philips Imaging DD 001", 0x2001, 0x03, bytes(50.0F), bytes(1000.0F)},
        {"Philips MR Imaging DD 001", 0x2005, 0xb1, bytes(-0.5F), bytes(0.5F)}};
    for (const PrivatePair& pair : pairs) {
        add_two_private_volumes(pair);
        EXPECT_THAT(column(), ElementsAre(10, 11, 12)) << pair.creator << pair.element;
        EXPECT_THAT(column({.time = 1}), ElementsAre(20, 21, 22)) << pair.creator << pair.element;
    }
}

TEST_F(DicomTimePoints, GeKeepsMagnitudeAndPhaseInAPrivateAttribute) {
    add_two_private_volumes({"GEMS_PARM_01", 0x0043, 0x2f, {0, 0}, {1, 0}});
    EXPECT_THAT(column(), ElementsAre(10, 11, 12));
    EXPECT_THAT(column({.channel = 1}), ElementsAre(20, 21, 22));
    EXPECT_THAT(warnings(), HasSubstr("0 (magnitude) or 1 (phase)"));
}

TEST_F(DicomTimePoints, TimePointsMayDrift) {
    for (const int time : {0, 1, 2, 3}) {
        for (const int z : {0, 1, 2, 3, 4})
            add(3 * z + 0.03 * time, 100 * time + z, {{DCM_TemporalPositionIdentifier, std::to_string(time)}});
    }
    for (const int time : {0, 1, 2, 3}) EXPECT_EQ(column({.time = time}), five_from(100 * time));
}

TEST_F(DicomTimePoints, EchoesWithoutPositionsDoNotMix) {
    for (const int z : {1, 2, 3}) {
        for (const int echo : {2, 1})
            add(0, echo,
                {{DCM_ImagePositionPatient, ""},
                 {DCM_EchoNumbers, std::to_string(echo)},
                 {DCM_InstanceNumber, std::to_string(z)}});
    }
    EXPECT_THAT(column(), testing::AllOf(testing::SizeIs(3), Each(1)));
}

TEST_F(DicomTimePoints, GatedSpectLiesWhereItsDetectorAndTheSignOfItsSpacingSay) {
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
