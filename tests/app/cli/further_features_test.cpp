// segment, train and classify with --also.

#include <fmt/format.h>

#include "core/io/formats.hpp"
#include "tests/support/process.hpp"
#include "tests/support/two_contrasts.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

using testing::HasSubstr;

class LearningFromSeveral : public testing::Test {
protected:
    void SetUp() override {
        for (const int subject : {0, 1}) {
            write_volume(folder_ / fmt::format("ct{}.nrrd", subject), first_contrast(1 + subject));
            write_volume(folder_ / fmt::format("pet{}.nrrd", subject),
                         second_contrast(oblique_contrast_grid(), 10.0 * subject));
            write_volume(folder_ / fmt::format("strokes{}.nrrd", subject), contrast_strokes(10.0 * subject));
        }
    }

    /// Both contrasts as the channels of one file.
    void write_channels(int subject) const {
        const Volume first = first_contrast(1 + subject);
        const Volume second = second_contrast(contrast_grid(), 10.0 * subject);
        std::string text =
            "NRRD0004\ntype: float\ndimension: 4\nsizes: 2 37 30 26\nkinds: list domain domain domain\nencoding: "
            "ascii\n\n";
        for_each_voxel(first.size(),
                       [&](const Index3& at) { text += fmt::format("{} {}\n", first.at(at), second.at(at)); });
        write_text(folder_ / fmt::format("both{}.nrrd", subject), text);
    }

    [[nodiscard]] Finished cli(const std::string& words) const {
        return run_shell("voxwright-cli " + words, folder_.path());
    }

    [[nodiscard]] Volume result_of(const std::string& words) const {
        const Finished done = cli(words + " -o out.nrrd");
        EXPECT_EQ(done.status, 0) << done.error;
        return read_volume(folder_ / "out.nrrd");
    }

    TemporaryFolder folder_;
};

TEST_F(LearningFromSeveral, SegmentTakesTheFeaturesOfEachVolume) {
    const std::string segment = "segment ct0.nrrd --labels strokes0.nrrd --rounds 10 --also pet=pet0.nrrd";
    const Volume labels = result_of(segment + " --probabilities shares.nrrd --folds 2 --report whole.json");
    EXPECT_GT(dice_of_class(labels, 3), 0.92);
    EXPECT_THAT(read_text(folder_ / "whole.json"), HasSubstr("also_gain"));
    EXPECT_GT(read_volume(folder_ / "shares.nrrd@channel=2").at({12, 18, 11}), 0.9);
    const Finished paper = cli(segment + " --features paper -o out.nrrd");
    EXPECT_EQ(paper.status, 2);
    EXPECT_THAT(paper.error, HasSubstr("the paper's stumps learn from one volume"));
}

TEST_F(LearningFromSeveral, TrainTakesOneForEachScanAndClassifyFindsItByName) {
    const std::string train =
        "train ct0.nrrd ct1.nrrd --labels strokes0.nrrd --labels strokes1.nrrd --rounds 10 -o m.json --also "
        "pet=pet0.nrrd";
    EXPECT_THAT(cli(train).error, HasSubstr("Each of the 2 scans needs its own --also pet=FILE"));
    ASSERT_EQ(cli(train + " --also pet=pet1.nrrd").status, 0);
    EXPECT_GT(dice_of_class(result_of("run ct1.nrrd classify:model=m.json --also pet=pet1.nrrd"), 3, 10), 0.92);
    const Finished missing = cli("run ct1.nrrd classify:model=m.json --also t1=pet1.nrrd -o out.nrrd");
    EXPECT_EQ(missing.status, 2);
    EXPECT_THAT(missing.error, HasSubstr("the model needs the volume 'pet'"));

    ASSERT_EQ(cli("recipe classify:also=pet0.nrrd -o r.json").status, 0);
    EXPECT_THAT(
        cli("train ct0.nrrd ct1.nrrd --labels strokes0.nrrd --labels strokes1.nrrd -o m.json --recipe r.json").error,
        HasSubstr("each scan needs its own"));
    EXPECT_THAT(cli("run ct0.nrrd classify:model=m.json,also=pet0.nrrd -o pet0.nrrd").error, HasSubstr("--overwrite"));
}

TEST_F(LearningFromSeveral, AnEndingAloneIsThatPartOfEachScansOwnFile) {
    for (const int subject : {0, 1}) write_channels(subject);
    const Finished trained =
        cli("train both0.nrrd@channel=0 both1.nrrd --labels strokes0.nrrd --labels strokes1.nrrd --rounds 10 --also "
            "green=@channel=1 -o m.json");
    ASSERT_EQ(trained.status, 0) << trained.error;
    const Volume labels = result_of("run both1.nrrd classify:model=m.json --also green=@channel=1");
    EXPECT_GT(dice_of_class(labels, 3, 10), 0.95);
    const Finished batch =
        cli("batch both0.nrrd both1.nrrd --step classify:model=m.json --also green=@channel=1 -o results");
    ASSERT_EQ(batch.status, 0) << batch.error;
    EXPECT_GT(dice_of_class(read_volume(folder_ / "results/both0.nrrd"), 3), 0.95);
    EXPECT_TRUE(same_voxels(read_volume(folder_ / "results/both1.nrrd"), labels));
}

}  // namespace
}  // namespace voxwright::test
