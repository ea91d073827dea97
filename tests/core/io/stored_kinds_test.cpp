#include <nlohmann/json.hpp>

#include "core/io/formats.hpp"
#include "core/io/subvolume.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class StoredKinds : public testing::Test {
protected:
    static constexpr std::array endings{".nrrd", ".seg.nrrd", ".nii", ".nii.gz", ".tif", ".zarr"};

    /// Each voxel holds its x, up to `highest`.
    static Volume stripes(Header header, std::int64_t highest) {
        header.grid.size = {4, 3, 2};
        return make_volume(header, [&](const Index3& at) { return std::min(at[0], highest); });
    }

    static void insert_key(const Path& path, const std::string& line) {
        std::string bytes = read_text(path);
        write_text(path, bytes.insert(bytes.find("\n\n") + 1, line + '\n'));
    }

    /// Three classes, of which the second is recorded as the background, as version 0.1 did.
    Path old_result(const std::string& ending) {
        Path path = folder_ / ("old" + ending);
        write_volume(path, stripes({.kind = Kind::labels, .names = {{2, "Air"}, {3, "Bone"}}}, 3));
        if (ending != ".zarr") {
            insert_key(path, "voxwright_background:=2");
            return path;
        }
        auto attributes = nlohmann::json::parse(read_text(path / ".zattrs"));
        attributes["voxwright"]["background"] = 2;
        write_text(path / ".zattrs", attributes.dump());
        return path;
    }

    TemporaryFolder folder_;
};

TEST_F(StoredKinds, MasksAndLabelsStaySoThroughEveryFormat) {
    for (const std::string ending : endings) {
        for (const Kind kind : {Kind::mask, Kind::labels}) {
            write_volume(folder_ / ("a" + ending), stripes({.kind = kind}, 1));
            EXPECT_EQ(read_volume(folder_ / ("a" + ending)).header().kind, kind) << ending;
        }
    }
}

TEST_F(StoredKinds, IntensitiesAreStatedOnlyIfTheyWere) {
    for (const std::string ending : {".nrrd", ".nii", ".nii.gz", ".tif", ".zarr"}) {
        for (const bool is_stated : {true, false}) {
            write_volume(folder_ / ("a" + ending), stripes({.states_kind = is_stated}, 3));
            const Header header = read_volume(folder_ / ("a" + ending)).header();
            EXPECT_EQ(std::pair(header.kind, header.states_kind), std::pair(Kind::intensity, is_stated)) << ending;
        }
    }
}

TEST_F(StoredKinds, AMaskThatAnotherProgramHasAddedToIsLabels) {
    const Path path = folder_ / "a.seg.nrrd";
    write_volume(path, stripes({.kind = Kind::mask}, 1));
    insert_key(path, "Segment1_ID:=Tumour");
    EXPECT_EQ(read_volume(path).header().kind, Kind::labels);
    for (const std::string ending : endings) {
        write_volume(folder_ / ("b" + ending), stripes({.kind = Kind::mask}, 2));
        EXPECT_EQ(read_volume(folder_ / ("b" + ending)).header().kind, Kind::labels) << ending;
    }
}

TEST_F(StoredKinds, LargeLabelsStayApartOrAreRefused) {
    const Volume labels = make_volume({VoxelType::uint32, Kind::labels, {.size = {4, 3, 2}}},
                                      [](const Index3& at) { return UINT32_MAX - at[0]; });
    for (const std::string ending : endings) {
        write_volume(folder_ / ("a" + ending), labels);
        EXPECT_TRUE(same_voxels(read_volume(folder_ / ("a" + ending)), labels)) << ending;
    }
    const Path path = folder_ / "wide.nrrd";
    const auto write = [&](const char* type, const char* values) {
        write_text(path,
                   fmt::format("NRRD0004\ntype: {}\ndimension: 1\nsizes: 2\nencoding: text\n\n{}\n", type, values));
    };
    write("double", "16777216 16777217");
    EXPECT_EQ(read_volume(path).at({1, 0, 0}), 16777217);
    for (const char* values : {"8589934592 8589934593", "1152921504606846976 1152921504606846977"}) {
        write("uint64", values);
        EXPECT_THAT(read_volume(path).header().warnings, ElementsAre(HasSubstr("rounded")));
        EXPECT_THAT(error_of([&] { read_volume(path, {.is_labels = true}); }), HasSubstr("would merge"));
    }
}

TEST_F(StoredKinds, ARecordedBackgroundIsReadAsZero) {
    for (const std::string ending : {".nrrd", ".seg.nrrd", ".zarr"}) {
        const Path path = old_result(ending);
        const Volume labels = read_volume(path);
        EXPECT_THAT(std::vector({labels.at({1, 0, 0}), labels.at({2, 0, 0}), labels.at({3, 0, 0})}),
                    ElementsAre(1, 0, 3));
        EXPECT_EQ(std::ranges::count(labels.header().names, 2U, &LabelName::label), 0);

        const auto part = subvolume_of(open_volume(path), {{{2, 1, 1}, {2, 1, 1}}});
        std::array<std::byte, 2> voxels{};
        part->read(0, voxels);
        EXPECT_THAT(voxels, ElementsAre(std::byte{0}, std::byte{3}));
        EXPECT_EQ(part->former_background(), 2);

        write_volume(path, labels);
        EXPECT_EQ(open_volume(path)->former_background(), 0);
    }
}

TEST_F(StoredKinds, StrokesKeepTheirNumbersAndTheirBackgroundsRole) {
    for (const std::string ending : {".seg.nrrd", ".zarr"}) {
        const Path path = old_result(ending);
        const Volume strokes = read_volume(path, {.is_strokes = true});
        EXPECT_EQ(strokes.at({2, 0, 0}), 2);
        const auto id = [&](int label) { return ending == ".zarr" ? "" : fmt::format("Segment_{}", label); };
        EXPECT_THAT(strokes.header().names, testing::Contains(LabelName{2, "Air", {}, true, id(2)}));
        EXPECT_THAT(strokes.header().names, testing::Contains(LabelName{3, "Bone", {}, false, id(3)}));

        write_volume(path, strokes);
        EXPECT_TRUE(same_voxels(read_volume(path), strokes));
        EXPECT_EQ(read_volume(path).header().names, strokes.header().names);
    }
}

}  // namespace
}  // namespace voxwright::test
