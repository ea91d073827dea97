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

class DicomOrder : public DicomFiles {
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

    static std::vector<double> five_from(double first) { return {first, first + 1, first + 2, first + 3, first + 4}; }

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

TEST_F(DicomOrder, AMissingImageIsFoundByTheTimesOfItsNeighbours) {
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

TEST_F(DicomOrder, AMissingImageIsFoundByTriggerTimesOrNumbersOrElseRefused) {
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

TEST_F(DicomOrder, ImagesThatNothingTellsApartAreRefusedUnlessEachVolumeHasAFolder) {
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

TEST_F(DicomOrder, TheRemainsOfAnEarlierVolumeAreNotSplicedIn) {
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

TEST_F(DicomOrder, VolumesThatEachLackMuchAreKeptApartOrRefused) {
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

TEST_F(DicomOrder, TimePointsOfATiltedStackMayDriftSideways) {
    for (const int time : {0, 1}) {
        for (const int z : {0, 1, 2, 3, 4})
            add(0, 100 * time + z,
                {{DCM_ImagePositionPatient, fmt::format(R"({}\{}\{})", 0.6 * time, 2 * z, 4 * z)},
                 {DCM_TemporalPositionIdentifier, std::to_string(time)}});
    }
    EXPECT_EQ(column({.time = 1, .regrids = false}), five_from(100));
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

TEST_F(DicomOrder, PrivateDiffusionAttributesSortTimePoints) {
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

TEST_F(DicomOrder, GeKeepsMagnitudeAndPhaseInAPrivateAttribute) {
    add_two_private_volumes({"GEMS_PARM_01", 0x0043, 0x2f, {0, 0}, {1, 0}});
    EXPECT_THAT(column(), ElementsAre(10, 11, 12));
    EXPECT_THAT(column({.channel = 1}), ElementsAre(20, 21, 22));
    EXPECT_THAT(warnings(), HasSubstr("0 (magnitude) or 1 (phase)"));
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

TEST_F(DicomOrder, TimePointsMayDrift) {
    for (const int time : {0, 1, 2, 3}) {
        for (const int z : {0, 1, 2, 3, 4})
            add(3 * z + 0.03 * time, 100 * time + z, {{DCM_TemporalPositionIdentifier, std::to_string(time)}});
    }
    for (const int time : {0, 1, 2, 3}) EXPECT_EQ(column({.time = time}), five_from(100 * time));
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
