#include "app/engine/catalogue.hpp"
#include "core/io/formats.hpp"
#include "core/pipeline/input_kind.hpp"
#include "core/pipeline/step_text.hpp"
#include "tests/support/particles.hpp"
#include "tests/support/step_examples.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

using testing::HasSubstr;

class InputKind : public testing::Test {
protected:
    /// As another program would write them, with no word of their kind.
    void store(VoxelType type, const std::function<double(double label)>& value) {
        const Volume labels = example_segmentation(Kind::labels);
        write_volume(file_, make_volume(type, labels.size(), [&](const Index3& at) { return value(labels.at(at)); }));
    }

    /// The name of the input's kind, or why the steps are refused.
    std::string settled(const std::vector<std::string>& steps, InputUse use, std::optional<Kind> given = {}) {
        const std::string error = error_of([&] {
            Recipe recipe = parse_steps(all_steps(), steps);
            if (use != InputUse::anything)
                recipe.push_back(parse_step(all_steps(), use == InputUse::particles ? "measure" : "mesh"));
            const SourceRef source = settle_kind({source_of(open_volume(file_))}, given, recipe);
            reader_ = source->reader;
            compile(recipe, {source});
        });
        return error == "no error" ? std::string(name_of(reader_->header().kind)) : error;
    }

    [[nodiscard]] Volume voxels() const { return read_all(*reader_); }

    TemporaryFolder folder_;
    std::string file_ = folder_ / "in.nii";
    std::shared_ptr<Reader> reader_;
};

TEST_F(InputKind, UndeclaredLabelsAreLabelsWhereTheResultIsTakenForThemAndElseAmbiguous) {
    store(VoxelType::int16, [](double label) { return 40 * label; });
    EXPECT_EQ(settled({"resample:factor=2", "gaussian"}, InputUse::particles), "labels");
    EXPECT_EQ(settled({"fill-holes"}, InputUse::segments), "labels");
    EXPECT_EQ(settled({"crop:x=3..", "select:labels=40"}, InputUse::particles), "intensity");
    EXPECT_THAT(settled({"crop:x=3..", "gaussian"}, InputUse::anything),
                HasSubstr("--kind labels or --kind intensity"));
    EXPECT_THAT(settled({"gaussian", "otsu"}, InputUse::particles), HasSubstr("--kind labels or --kind intensity"));
    EXPECT_EQ(settled({"gaussian"}, InputUse::anything, Kind::intensity), "intensity");
    EXPECT_EQ(settled({"treat-as:kind=intensity", "gaussian"}, InputUse::anything), "intensity");
}

TEST_F(InputKind, FloatsNearWholeNumbersAreLabels) {
    store(VoxelType::float32, [](double label) { return label * 0.9999; });
    EXPECT_THAT(settled({"mean"}, InputUse::anything), HasSubstr("look like labels"));
    ASSERT_EQ(settled({}, InputUse::particles), "labels");
    EXPECT_TRUE(close_to(
        voxels(), [labels = example_segmentation(Kind::labels)](const Index3& at) { return labels.at(at); }, 0));

    store(VoxelType::float32, [](double label) { return label / 2; });
    EXPECT_THAT(settled({}, InputUse::particles), HasSubstr("grey scan"));
    ASSERT_EQ(settled({}, InputUse::particles, Kind::labels), "labels");
    EXPECT_THAT(error_of([&] { static_cast<void>(voxels()); }), HasSubstr("labels are whole numbers"));
}

TEST_F(InputKind, TwoValuesAreAMaskAndNotAmbiguous) {
    store(VoxelType::uint8, [](double label) { return label > 0 ? 255 : 0; });
    EXPECT_EQ(settled({"gaussian"}, InputUse::anything), "intensity");
    EXPECT_EQ(settled({}, InputUse::segments), "labels");
    EXPECT_EQ(settled({"gaussian", "label"}, InputUse::particles), "mask");
    EXPECT_THAT(settled({"gaussian", "keep"}, InputUse::anything), HasSubstr("each grey value"));
    ASSERT_EQ(settled({"close"}, InputUse::particles), "mask");
    EXPECT_TRUE(same_voxels(voxels(), example_segmentation(Kind::mask)));
}

TEST_F(InputKind, AGreyScanIsNeverTakenForLabels) {
    const Volume scan = grains();
    const Volume smooth = run_steps(device(), scan, {"gaussian:sigma=1.5"});
    const auto mostly_empty = [&](const Index3& at) { return at[0] < 12 ? scan.at(at) : 0; };
    for (const Volume& grey : {scan, smooth, make_volume(scan.header(), mostly_empty)}) {
        write_volume(file_, grey);
        for (const std::vector<std::string>& steps :
             {std::vector<std::string>{}, {"median"}, {"keep"}, {"islands"}, {"label"}, {"split"}})
            EXPECT_THAT(settled(steps, InputUse::particles), HasSubstr("--kind labels"));
        EXPECT_THAT(settled({"keep"}, InputUse::anything), HasSubstr("--kind labels"));
        EXPECT_EQ(settled({"gaussian", "otsu"}, InputUse::particles), "intensity");
        EXPECT_EQ(settled({}, InputUse::particles, Kind::labels), "labels");
    }
}

TEST_F(InputKind, ThousandsOfSmallTouchingLabelsAreNoGreyScan) {
    write_volume(file_, make_volume(VoxelType::uint16, {60, 60, 60}, [](const Index3& at) {
                     return 1 + offset_of({at[0] / 4, at[1] / 4, at[2] / 4}, {15, 15, 15});
                 }));
    EXPECT_EQ(settled({}, InputUse::particles), "labels");
}

}  // namespace
}  // namespace voxwright::test
