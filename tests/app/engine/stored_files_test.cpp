#include <clocale>
#include <fstream>
#include <random>

#include <gmock/gmock.h>

#include "app/engine/catalogue.hpp"
#include "app/engine/project/scene_file.hpp"
#include "classify/model/model_file.hpp"
#include "core/io/formats.hpp"
#include "core/pipeline/recipe_file.hpp"
#include "core/pipeline/step_text.hpp"
#include "tests/support/dicom.hpp"
#include "tests/support/parsers.hpp"
#include "tests/support/process.hpp"
#include "tests/support/projects.hpp"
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
        [](const Index3& at) { return at[0] < 4 ? 0 : 2; }, 0));

    EXPECT_TRUE(close_to(
        run_recipe(device(), scan, enabled_steps(recipe_named(example("recipe-1.json")).entries)),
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
    const auto volume = load_source(device(), open_volume(source.path), source, {});
    EXPECT_EQ(source.checksum, scene.source.checksum);
    EXPECT_TRUE(close_to(
        shown_result(scene.project, volume),
        [&](const Index3& at) {
            return at[0] < 4 || at == Index3{7, 3, 2} ? 0 : 2;
        },
        0));
    EXPECT_EQ(scene.project.keyframes.size(), 2);
    EXPECT_EQ(scene.view.rendering.clipping.planes.size(), 1);
}

TEST(StoredExamples, AStepTakesALayerOfASceneWhereItWasMovedTo) {
    const Volume scan = read_volume(example("scan.nrrd"));
    SavedScene scene = scene_from_text(read_text(example("scene-2.vxscene")), example("scene-2.vxscene"));
    EXPECT_EQ(scene.project.measurements.at(0).length(), 3);
    EXPECT_EQ(scene.view.fusion, Fusion::checkerboard);
    const auto volume = load_source(device(), open_volume(scene.source.path), scene.source, {});
    EXPECT_TRUE(close_to(
        shown_result(scene.project, volume),
        [&](const Index3& at) {
            return scan.at(at) - (at[0] > 0 ? scan.at({at[0] - 1, at[1], at[2]}) : 0);
        },
        0));

    scene.project.stack.at(0).invocation = parse_steps(all_steps(), {"reslice:like=later"}).front();
    EXPECT_EQ(shown_result(scene.project, volume).header().grid.origin, scan.header().grid.origin + Vector3(1, 0, 0));
}

TEST(StoredExamples, EditingByHandChangesNothing) {
    const TemporaryFolder folder;
    write_text(folder / "a.json",
               "\xEF\xBB\xBF{\"Format\": \"Voxwright-Recipe\",\r\n\"VERSION\": 1, \"Steps\": [\r\n{\"Step\": "
               "\"Dilate\", \"Shape\": \"BALL\", \"radius\": \"2MM\", \"as\": \"Bone\"}]}\r\n");
    EXPECT_EQ(enabled_steps(recipe_named(folder / "a.json").entries),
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
TEST(Mutations, EveryReaderAndParserGivesAResultOrASentence) {
    const TemporaryFolder folder;
    for (const auto& example : write_parser_examples(folder.path())) {
        const Path path = folder / example.first;
        const std::string bytes = read_text(path);
        example.second(path);
        std::mt19937 random(7);
        int refused = 0;
        for (int turn = 0; turn < 250; ++turn) {
            std::ofstream(path, std::ios::binary) << mutated(bytes, random);
            refused += error_of([&] { example.second(path); }) != "no error" ? 1 : 0;
        }
        EXPECT_GT(refused, 10) << path;
        // The next example may be another file of the same volume.
        write_text(path, bytes);
    }
}

// NOLINTBEGIN(concurrency-mt-unsafe): no other thread runs while the locale changes
/// Takes on a German locale, as Qt does where that is the user's.
class DecimalComma : public testing::Test {
protected:
    void SetUp() override {
        if (run_program({"localedef", "-i", "de_DE", "-f", "ISO-8859-1", locales_ / "de"}).status != 0)
            GTEST_SKIP() << "no locale can be made";
        setenv("LOCPATH", locales_.path().c_str(), 1);
        ASSERT_NE(std::setlocale(LC_ALL, "de"), nullptr);
        ASSERT_STREQ(std::localeconv()->decimal_point, ",");
    }

    void TearDown() override {
        static_cast<void>(std::setlocale(LC_ALL, "C"));
        unsetenv("LOCPATH");
    }

    TemporaryFolder locales_;
    TemporaryFolder folder_;
};
// NOLINTEND(concurrency-mt-unsafe)

TEST_F(DecimalComma, EveryFormatKeepsItsFractionsUnderAnyName) {
    const Vector3 spacing{0.25, 0.5, 1.5};
    for (const char* name : {"ä ö.nrrd", "扫描 1.nii", "é.tif"})
        write_volume(folder_ / name, Volume({.grid = {.size = {2, 2, 2}, .spacing = spacing, .physical = true}}));
    write_text(folder_ / "ß.mha",
               "NDims = 3\nDimSize = 1 1 1\nElementSpacing = 0.25 0.5 1.5\nElementType = MET_UCHAR\nElementDataFile = "
               "LOCAL\na");
    std::filesystem::create_directory(folder_ / "Ärzte");
    write_dicom(folder_ / "Ärzte/ü 1", {});
    write_dicom(folder_ / "Ärzte/ü 2", {.position = R"(0\0\1.5)", .instance = 2});
    for (const std::string& name : folder_.names())
        EXPECT_THAT(as_array(read_volume(folder_ / name).header().grid.spacing),
                    testing::Pointwise(testing::DoubleNear(1e-6), as_array(spacing)))
            << name;

    const Recipe recipe = parse_steps(all_steps(), {"gaussian:sigma=1.5mm"});
    EXPECT_EQ(recipe.front().voxels("sigma", {.spacing = spacing, .physical = true}), (Vector3{6, 3, 1}));
    write_text(folder_ / "recipe.json", recipe_to_text({{recipe.front()}}, folder_ / "recipe.json"));
    EXPECT_EQ(enabled_steps(recipe_named(folder_ / "recipe.json").entries), recipe);
    for (const char* name : {"a.json", "a.vp"}) {
        write_preset(folder_ / name, {{{{0.5, {1, 0, 0}, 0}, {1.5, {1, 1, 1}, 0.25}}}});
        EXPECT_EQ(find_preset(folder_ / name).look.transfer.points.back().value, 1.5) << name;
    }
}

}  // namespace

}  // namespace voxwright::test
