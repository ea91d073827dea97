// A label file gives the measurements of the steps that made it.

#include <cstring>

#include <nlohmann/json.hpp>

#include "core/io/formats.hpp"
#include "tests/support/cli_folder.hpp"

namespace voxwright::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class DroppedParticlesInFiles : public CliFolder {
protected:
    /// Touching boxes of three sizes, and a row of background.
    void SetUp() override {
        const auto cell = [](std::int64_t at) { return at / 12 * 3 + (at % 12 >= 2 ? 1 : 0) + (at % 12 >= 6 ? 1 : 0); };
        write_volume(folder_ / "all.nrrd",
                     make_volume({VoxelType::uint32, Kind::labels, {.size = {72, 60, 96}, .physical = true}},
                                 [&](const Index3& at) {
                                     return at[1] % 12 == 11 ? 0
                                                             : 1 + cell(at[0]) + 20 * cell(at[1]) + 400 * cell(at[2]);
                                 }));
    }

    /// The summary's lines, and the columns that depend on the dropped particles.
    std::string measured(const std::string& arguments) const {
        return measurements(arguments, {"Volume", "Sizes", "D10"}, {"label", "contacts", "border_weight"});
    }

    /// Changes the voxels and keeps the header, as other programs do.
    void edit(const std::function<double(const Index3&, double)>& change) const {
        const Volume before = read_volume(folder_ / "kept.nrrd");
        write_volume(folder_ / "edited.nrrd",
                     make_volume(before.header(), [&](const Index3& at) { return change(at, before.at(at)); }));
    }
    std::string steps_ = " region:shape=cylinder,z=3..90 keep:border=false,min-voxels=10";
};

TEST_F(DroppedParticlesInFiles, EveryFormatGivesTheSameFractionSizesAndContacts) {
    const std::string direct = measured("all.nrrd" + steps_);
    EXPECT_THAT(direct, testing::AllOf(HasSubstr("of the region"), HasSubstr("Sizes are weighted")));
    for (const std::string name : {"a.nrrd", "a.seg.nrrd", "a.nii", "a.nii.gz", "a.tif", "a.zarr"}) {
        cli(fmt::format("run all.nrrd -o {}{}", name, steps_));
        EXPECT_EQ(measured(name), direct) << name;
    }
    cli("run all.nrrd -o slabs.nrrd --memory 2M --report report.json" + steps_);
    EXPECT_EQ(nlohmann::json::parse(read_text(folder_ / "report.json"))["in_slabs"], true);
    EXPECT_EQ(measured("slabs.nrrd"), direct);
    EXPECT_EQ(measured("all.nrrd labels:file=a.nii"), direct);
    cli("run a.tif -o converted.nrrd");
    EXPECT_EQ(measured("converted.nrrd"), direct);
}

TEST_F(DroppedParticlesInFiles, StepsMayBeSplitOverFilesAnywhere) {
    cli("run all.nrrd -o kept.nrrd keep:border=false");
    for (const std::string later : {"keep:min-voxels=30", "islands:min-voxels=30", "fill-holes", "label", "erode"}) {
        cli("run kept.nrrd -o later.nrrd " + later);
        EXPECT_EQ(measured("later.nrrd"), measured("all.nrrd keep:border=false " + later)) << later;
    }
}

TEST_F(DroppedParticlesInFiles, AFileThatAnotherProgramHasEditedCountsOnlyWhatItHolds) {
    cli("run all.nrrd -o kept.nrrd" + steps_);
    edit([](const Index3& at, double label) { return at[2] < 48 ? label : 0; });
    for (const std::string step : {"", " keep", " islands", " fill-holes"}) {
        EXPECT_THAT(cli("measure -o t.csv edited.nrrd" + step).error, HasSubstr("were edited")) << step;
        EXPECT_EQ(measured("edited.nrrd" + step), measured("edited.nrrd convert:type=uint32" + step)) << step;
    }
    // Two of the kept particles, of different sizes, change numbers.
    edit([](const Index3&, double label) { return label == 4148 ? 4149 : label == 4149 ? 4148 : label; });
    // Other numbers change neither the fraction nor the sizes, but leave the contacts unknown.
    EXPECT_THAT(measured("edited.nrrd"), testing::AllOf(HasSubstr("Sizes are weighted"), HasSubstr("contacts   ")));
}

TEST_F(DroppedParticlesInFiles, ANewSampleOrBorderIsNotMixedWithTheRecordedOne) {
    cli("run all.nrrd -o kept.nrrd region:shape=box,x=0..30,y=0..30 keep:min-voxels=10");
    const auto weights = [&](const std::string& steps) {
        const std::string text = measured("kept.nrrd " + steps);
        return text.substr(text.find("border_weight"));
    };
    EXPECT_EQ(weights("keep:border=false"), weights("convert:type=uint32 keep:border=false"));
    const Finished in_region = cli("measure -o t.csv all.nrrd region:shape=box,z=0..40 labels:file=kept.nrrd");
    EXPECT_THAT(in_region.error, Not(HasSubstr("edited")));
}

TEST_F(DroppedParticlesInFiles, ADamagedRecordIsLeftOutWithAWarning) {
    cli("run all.nrrd -o kept.nrrd" + steps_);
    const std::string sound = read_text(folder_ / "kept.nrrd");
    for (const auto& [from, to] : {std::pair{"\"voxels\"", "\"vixels\""},
                                   {"\"region\"", "\"=A1+A2\""},
                                   {"\"fraction\":0", "\"fraction\":7"},
                                   {"\"contacts\":[", "\"contacts\":{"}}) {
        std::string text = sound;
        write_text(folder_ / "damaged.nrrd", text.replace(text.find(from), std::strlen(from), to));
        const Finished done = cli("measure -o t.csv damaged.nrrd");
        EXPECT_THAT(done.error, HasSubstr("record of dropped particles is damaged")) << to;
        EXPECT_EQ(measured("damaged.nrrd"), measured("kept.nrrd convert:type=uint32")) << to;
    }
}

}  // namespace
}  // namespace voxwright::test
