#include <gmock/gmock.h>
#include <fstream>
#include <random>
#include "app/document/catalogue.hpp"
#include "app/document/scene_file.hpp"
#include "classify/model_file.hpp"
#include "core/io/formats.hpp"
#include "core/pipeline/recipe_file.hpp"
#include "core/pipeline/step_text.hpp"
#include "tests/support/dicom.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {

namespace {

Path example(const char* name) {
    return source_folder() / "tests/examples" / name;
}

// The files in tests/examples must open for good, so they are never edited.
TEST(StoredExamples, EachFormatOfVersion1StillMeansTheSame) {
    if (!std::filesystem::exists(example("scan.nrrd"))) GTEST_SKIP() << "the source tree is not here";
    const Volume scan = read_volume(example("scan.nrrd"));
    EXPECT_TRUE(close_to(
        run_steps(device(), scan, {"classify:model=" + example("model-1.json").string()}),
        [](const Index3& at) { return at[0] < 4 ? 1 : 2; }, 0));

    Chain chain(upload(device(), scan), false);
    for (const Invocation& step : enabled_steps(read_recipe(all_steps(), example("recipe-1.json"))))
        chain.apply(device(), step);
    EXPECT_TRUE(close_to(
        download(device(), chain.current().volume),
        [&](const Index3& at) { return offset_of(at, scan.size()) < 2 ? 5 : at[0] / 4; }, 0));

    const Look look = find_preset(example("preset-1.json")).look;
    EXPECT_EQ(look, (Look{{{{300, {1, 0, 0}, 0}, {600, {1, 1, 1}, 0.5}},
                           {{{100, 200}, {5, 50}, {0, 0, 1}, 0.25}},
                           {{0, 0.5}, {9, 1}},
                           1},
                          {0, 1000},
                          false,
                          450}));

    const SavedScene scene = scene_from_text(read_text(example("scene-1.vxscene")), example("scene-1.vxscene"));
    Source source = scene.source;
    const auto volume = load_source(device(), *open_volume(source.path), source, {});
    EXPECT_EQ(source.checksum, scene.source.checksum);
    EXPECT_TRUE(close_to(
        download(device(), Evaluator(device(), {}).result(scene.request(volume), {})),
        [&](const Index3& at) {
            return at[0] < 4 || at == Index3{7, 3, 2} ? 1 : 2;
        },
        0));
    EXPECT_EQ(scene.work.keyframes.size(), 2);
    EXPECT_EQ(scene.view.rendering.clipping.planes.size(), 1);
}

TEST(StoredExamples, EditingByHandChangesNothing) {
    const TemporaryFolder folder;
    write_text(folder / "a.json",
               "\xEF\xBB\xBF{\"Format\": \"Voxwright-Recipe\",\r\n\"VERSION\": 1, \"Steps\": [\r\n{\"Step\": "
               "\"Dilate\", \"Shape\": \"BALL\", \"radius\": \"2MM\", \"as\": \"Bone\"}]}\r\n");
    EXPECT_EQ(enabled_steps(read_recipe(all_steps(), folder / "a.json")),
              parse_steps(all_steps(), {"dilate:shape=ball,radius=2mm,as=Bone"}));
}

/// Flips, drops or repeats some bytes, or puts an extreme number in the place of a digit.
std::string mutated(std::string bytes, std::mt19937& random) {
    constexpr std::array numbers{"0", "-1", "1e308", "99999999999", "65536", "0.5"};
    for (std::size_t edits = 1 + random() % 3; edits > 0 && !bytes.empty(); --edits) {
        const std::size_t place = random() % bytes.size();
        const std::size_t digit = bytes.find_first_of("0123456789", place);
        switch (random() % 6) {
            case 0: bytes[place] = static_cast<char>(random()); break;
            case 1: bytes[place] = static_cast<char>(random() % 2 * 255); break;
            case 2: bytes.erase(place, 1 + random() % 4); break;
            case 3: bytes.insert(place, bytes.substr(random() % bytes.size(), 6)); break;
            default: bytes.replace(std::min(digit, bytes.size()), 1, numbers.at(random() % numbers.size()));
        }
    }
    return bytes;
}

/// Any other exception, or a crash, fails the test.
void expect_only_sentences(const Path& original, const std::function<void(const Path&)>& read) {
    const TemporaryFolder folder;
    const std::string bytes = read_text(original);
    read(original);
    std::mt19937 random(7);
    int refused = 0;
    for (int turn = 0; turn < 250; ++turn) {
        std::ofstream(folder / "mutant", std::ios::binary) << mutated(bytes, random);
        refused += error_of([&] { read(folder / "mutant"); }) != "no error" ? 1 : 0;
    }
    EXPECT_GT(refused, 10) << original;
}

TEST(Mutations, EveryReaderGivesAVolumeOrASentence) {
    const TemporaryFolder folder;
    const Header header{VoxelType::int16, Kind::labels, {.size = {5, 4, 3}, .oriented = true, .physical = true}};
    for (const char* name : {"a.nrrd", "a.seg.nrrd", "a.nii", "a.nii.gz", "a.tif"})
        write_volume(folder / name, make_volume(header, [](const Index3& at) { return at[0]; }));
    write_text(folder / "a.mha",
               "NDims = 3\nDimSize = 2 1 2\nElementSpacing = 1 2 3\nTransformMatrix = 1 0 0 0 1 0 0 0 1\nElementType = "
               "MET_UCHAR\nElementDataFile = LOCAL\nabcd");
    write_dicom(folder / "a.dcm", {});
    for (const std::string& name : folder.names()) {
        expect_only_sentences(folder / name, [](const Path& path) {
            const auto reader = open_volume(path);
            ASSERT_LT(reader->header().bytes(), 1 << 28);
            for_each_slab(reader->header(), {},
                          [&](std::int64_t first, std::span<std::byte> slices) { reader->read(first, slices); });
        });
    }
}

TEST(Mutations, EveryFileOfOursIsReadOrGivesASentence) {
    if (!std::filesystem::exists(example("scan.nrrd"))) GTEST_SKIP() << "the source tree is not here";
    expect_only_sentences(example("recipe-1.json"), [](const Path& path) {
        plan_recipe(enabled_steps(read_recipe(all_steps(), path)), {.grid = {.size = {8, 4, 3}}});
    });
    expect_only_sentences(example("model-1.json"), [](const Path& path) { model_from_text(read_text(path), path); });
    expect_only_sentences(example("preset-1.json"), [](const Path& path) { find_preset(path); });
    expect_only_sentences(example("scene-1.vxscene"), [](const Path& path) { scene_from_text(read_text(path), path); });
}

}  // namespace

}  // namespace voxwright::test
