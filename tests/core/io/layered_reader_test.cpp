#include <cmath>
#include <map>
#include <random>

#include <nlohmann/json.hpp>

#include "core/io/formats.hpp"
#include "core/io/layered_reader.hpp"
#include "core/io/packed_volume.hpp"
#include "tests/support/slicer_files.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

class SegNrrdLayers : public testing::Test {
protected:
    [[nodiscard]] Volume merged() const {
        const auto reader = open_all_layers(path_);
        return read_all(*reader);
    }

    void write_values(const std::string& sizes, const std::string& kinds, const std::string& rest) const {
        write_text(path_,
                   fmt::format("NRRD0004\ntype: int16\ndimension: 4\nsizes: {}\nkinds: {}\nencoding: ascii\n{}\n",
                               sizes, kinds, rest));
    }

    TemporaryFolder folder_;
    std::string path_ = folder_ / "a.seg.nrrd";
    Grid grid_{.size = {20, 12, 10}, .oriented = true, .physical = true};
};

TEST_F(SegNrrdLayers, EachLayerHasItsOwnNames) {
    write_slicer_file(path_, grid_, liver_kidney_and_tumour());
    expect_segments(path_, liver_kidney_and_tumour());
    EXPECT_THAT(read_volume(path_ + "@layer=1").header().names, ElementsAre(Field(&LabelName::name, "Tumour")));
    EXPECT_THAT(error_of([&] { read_volume(path_ + "@layer=2"); }), HasSubstr("no layer 2"));
}

TEST_F(SegNrrdLayers, RunsOfAnyLengthAreCountedInSlicesOfSeveralPieces) {
    // Runs grow along each layer, at another pace in each.
    constexpr std::int64_t voxels = std::int64_t{500} * 300;
    std::string bytes;
    std::map<std::uint32_t, std::int64_t> counts;
    std::int64_t covered = 0;
    for (std::int64_t i = 0; i < voxels; ++i) {
        const auto low = static_cast<std::uint32_t>(std::sqrt(i)) % 3;
        const auto high = static_cast<std::uint32_t>(std::sqrt(7 * i)) % 2 * 3;
        bytes += {static_cast<char>(low), static_cast<char>(high)};
        ++counts[low];
        ++counts[high];
        covered += low + high > 0 ? 1 : 0;
    }
    write_text(path_,
               "NRRD0004\ntype: uchar\ndimension: 4\nsizes: 2 500 300 1\nkinds: list domain domain domain\n"
               "encoding: raw\nSegment0_ID:=a\n\n" +
                   bytes);
    const auto layered = std::dynamic_pointer_cast<LayeredReader>(open_all_layers(path_));
    for (const std::uint32_t label : {1, 2, 3}) EXPECT_EQ(layered->segments().at(label).voxels, counts[label]);
    EXPECT_EQ(layered->covered_voxels(), covered);
}

TEST_F(SegNrrdLayers, OlderFilesHaveALayerForEachSegmentOnEitherEnd) {
    const std::string keys = "Segment0_ID:=a\nSegment1_ID:=b\n\n";
    for (const bool comes_last : {false, true}) {
        comes_last ? write_values("3 1 1 2", "domain domain domain list", keys + "1 0 0 0 0 1")
                   : write_values("2 3 1 1", "list domain domain domain", keys + "1 0 0 0 0 1");
        const Volume volume = merged();
        EXPECT_THAT((std::array{volume.at({0, 0, 0}), volume.at({1, 0, 0}), volume.at({2, 0, 0})}),
                    ElementsAre(1, 0, 2));
        EXPECT_THAT(volume.header().names, ElementsAre(Field(&LabelName::name, "a"), Field(&LabelName::name, "b")));
    }
}

TEST_F(SegNrrdLayers, MergingKeepsTheSmallerSegmentAndWidensTheType) {
    // The small one is in the first layer, and the repeated label is the highest of its type.
    write_slicer_file(path_, grid_,
                      {{0, 255, "Small", {{2, 2, 2}, {2, 2, 2}}},
                       {1, 255, "Large", {{0, 0, 0}, {6, 6, 6}}},
                       {2, 7, "Half", {{0, 0, 0}, {6, 6, 3}}},
                       {2, 8, "Other half", {{0, 0, 3}, {6, 6, 3}}}});
    const Volume volume = merged();
    EXPECT_EQ(volume.at({2, 2, 2}), 255);
    EXPECT_EQ(volume.at({0, 0, 5}), 8);
    EXPECT_EQ(volume.header().type, VoxelType::uint16);
    const auto layered = std::dynamic_pointer_cast<LayeredReader>(open_all_layers(path_));
    EXPECT_EQ(layered->segments().at(256).voxels, 216);
    EXPECT_EQ(layered->covered_voxels(), 216);
    EXPECT_THAT(layered->overlap_warnings({}), Contains(HasSubstr("cover all of it: 'Large' (@layer=1).")));
}

TEST_F(SegNrrdLayers, TheWriterKeepsIdsApartAndTextAsText) {
    const Volume first = make_volume(
        {.kind = Kind::labels, .grid = grid_, .names = {{1, "A", {}, true, "Segment_2", "Note:a\\b\nspace: RAS"}}},
        [](const Index3& at) { return at[0] % 3; });
    const Volume second = make_volume(
        {.type = VoxelType::uint16, .kind = Kind::labels, .grid = grid_, .names = {{300, "B", {}, false, "Segment_2"}}},
        [](const Index3& at) { return at[1] < 4 ? 300 : 0; });
    const auto readers = std::array{reader_in_memory(first), reader_in_memory(second)};
    write_layers(path_, std::array{readers[0].get(), readers[1].get()});

    const Volume read_first = read_volume(path_ + "@layer=0");
    EXPECT_TRUE(close_to(
        read_first, [&](const Index3& at) { return first.at(at); }, 0));
    EXPECT_THAT(read_first.header().names,
                ElementsAre(LabelName{1, "A", {}, true, "Segment_2", "Note:a\\b\nspace: RAS|"},
                            Field(&LabelName::id, "Segment_2_1")));
    EXPECT_TRUE(same_voxels(read_volume(path_ + "@layer=1"), second));
    EXPECT_THAT(read_volume(path_ + "@layer=1").header().names, ElementsAre(Field(&LabelName::id, "Segment_300")));
}

TEST_F(SegNrrdLayers, EachSegmentStatesTheExtentOfItsLayerToWhichSlicerClips) {
    write_slicer_file(path_, grid_, liver_kidney_and_tumour());
    write_volume(path_, read_volume(path_));
    EXPECT_THAT(read_text(path_), testing::AllOf(HasSubstr("Segment0_Extent:=1 14 1 8 1 8\n"),
                                                 HasSubstr("Segment1_Extent:=1 14 1 8 1 8\n")));
}

TEST_F(SegNrrdLayers, WhatCannotBeLayersIsRefused) {
    write_values("2 1 1 1", "list domain domain domain", "Segment0_ID:=a\n\n1 -4");
    EXPECT_THAT(error_of([&] { open_all_layers(path_); }), HasSubstr("the value -4, which cannot be a label"));
    write_slicer_file(path_, {.size = {2, 2, 2}}, {{300, 1, "Last", {}}});
    EXPECT_THAT(error_of([&] { open_all_layers(path_); }), HasSubstr("301 layers"));
}

TEST_F(SegNrrdLayers, DamagedFilesAreReadOrRefused) {
    write_slicer_file(path_, {.size = {5, 4, 3}}, {{0, 1, "A", {{}, {3, 3, 3}}}, {1, 1, "B", {{}, {2, 2, 2}}}});
    std::string whole = read_text(path_);
    // Without the long tags, so that the changes hit the fields and the segments.
    while (whole.find("nnnn") != std::string::npos) whole.erase(whole.find("nnnn"), 700);
    std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same cases in each run
    int refused = 0;
    for (int trial = 0; trial < 300; ++trial) {
        std::string text = trial % 5 == 0 ? whole.substr(0, 1 + random() % whole.size()) : whole;
        text[random() % std::min<std::size_t>(text.size(), 500)] = "019- \n"[random() % 6];
        write_text(path_, text);
        const std::string error = error_of([&] { static_cast<void>(merged()); });
        if (error == "no error") continue;
        EXPECT_THAT(error, HasSubstr("a.seg.nrrd"));
        ++refused;
    }
    EXPECT_GT(refused, 60);
    EXPECT_LT(refused, 300);
}

TEST_F(SegNrrdLayers, APackedVolumeKnowsItsLengthAsText) {
    const Volume volume = random_mask(VoxelType::uint8, {31, 17, 9}, 0.3);
    const PackedVolume packed(volume.header(), *reader_in_memory(volume));
    EXPECT_EQ(packed.json_bytes(), packed.slices_as_json().dump().size());
}

}  // namespace
}  // namespace voxwright::test
