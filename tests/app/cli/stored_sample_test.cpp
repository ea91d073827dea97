// A file that Voxwright writes remembers which of its voxels are data.

#include <fstream>

#include "core/io/formats.hpp"
#include "tests/support/cli_folder.hpp"

namespace voxwright::test {
namespace {

using testing::HasSubstr;

class StoredSample : public CliFolder {
protected:
    /// Bright cubes in a dark matrix. What lies beyond x = 50 has the value `beyond`, if there is one.
    void write_cubes(const Vector3& third_axis, std::optional<double> beyond = {}) const {
        Header header{.type = VoxelType::int16, .grid = {.size = {61, 49, 49}, .oriented = true, .physical = true}};
        header.states_kind = true;
        header.grid.axes[2] = glm::normalize(third_axis);
        if (beyond) header.sample.padding = ValueRange{*beyond, *beyond};
        write_volume(folder_ / "scan.nrrd", make_volume(header, [&](const Index3& at) {
                         const bool is_cube = std::ranges::all_of(at, [](auto index) { return (index + 3) % 12 < 7; });
                         return beyond && at[0] > 50 ? *beyond : is_cube ? 200 : 100;
                     }));
    }

    /// The number of particles, the volume fraction, and the columns that depend on the border.
    std::string measured(const std::string& arguments) const {
        return measurements(arguments, {"Particles:", "Volume"}, {"touches_border", "border_weight"}, 5);
    }

    /// Runs the steps in one go, and with a file between `first` and `rest`.
    void expect_same(const std::string& first, const std::string& file, const std::string& rest,
                     const std::string& sample) const {
        SCOPED_TRACE(first + " | " + file + " | " + rest);
        const std::string direct = measured(fmt::format("scan.nrrd {} {}", first, rest));
        EXPECT_THAT(direct, HasSubstr(fmt::format("of the {}\n", sample)));
        cli(fmt::format("run scan.nrrd -o {} {}", file, first));
        EXPECT_EQ(measured(file + ' ' + rest), direct);
    }

    /// Writes kept.nrrd again as edited.nrrd with some text of its header replaced.
    void edit_header(std::string_view before, std::string_view after) const {
        std::string text = read_text(folder_ / "kept.nrrd");
        std::ofstream(folder_ / "edited.nrrd", std::ios::binary)
            << text.replace(text.find(before), before.size(), after);
    }
};

TEST_F(StoredSample, EveryFormatKeepsTheScannedAreaAndTheRegion) {
    write_cubes({0.02, -0.3, 1});
    for (const std::string name : {"a.nrrd", "a.nii", "a.nii.gz", "a.tif", "a.zarr"})
        expect_same("", name, "otsu label", "volume without padding");
    for (const std::string name : {"b.nrrd", "b.seg.nrrd", "b.nii.gz", "b.tif", "b.zarr"})
        expect_same("region:x=2..58,z=3..44 otsu label", name, "", "region without padding");
}

TEST_F(StoredSample, ARegionFollowsTheGridBeforeAndAfterTheFile) {
    write_cubes({0, 0, 1});
    expect_same("region:x=2..58,y=1..47", "a.nrrd", "otsu", "region");
    EXPECT_THAT(cli("info a.nrrd").out, HasSubstr("Sample     the region\n"));
    expect_same("region:x=2..58,y=1..47", "b.nrrd", "threshold:high=150", "region");
    expect_same("crop:x=5.. region:shape=box,x=6..50,z=2..39", "c.nrrd", "crop:y=7.. otsu --memory 3M", "region");
    expect_same("otsu label region:x=3..58,z=1..40 resample:factor=0.5", "d.nrrd", "", "region");
    expect_same("otsu region:x=3..58,z=1..40", "e.nrrd", "invert", "region");
}

TEST_F(StoredSample, TheCornersOfATurnedGridStayOutOfTheSample) {
    write_cubes({0, 0, 1});
    expect_same("otsu label reslice:x=3+1+0", "a.nrrd", "", "volume without padding");
    expect_same("region:x=9.. otsu label reslice:x=0+1+0,y=0+0+1", "b.nrrd", "", "region");
}

TEST_F(StoredSample, ThePaddingsValueIsRecordedOnlyWhileItHolds) {
    write_cubes({0, 0, 1}, -2000);
    expect_same("crop:z=1..", "a.nii.gz", "threshold:high=150", "volume without padding");
    for (const std::string step : {"invert", "resample:factor=0.5"}) {
        cli("run scan.nrrd -o b.nrrd " + step);
        EXPECT_EQ(read_volume(folder_ / "b.nrrd").header().sample.padding, std::nullopt) << step;
    }
}

TEST_F(StoredSample, LabelsThatArePutBeyondTheSampleAreMeasuredButAreNoPartOfItsFraction) {
    write_cubes({0, 0, 1});
    for (const std::string steps : {"region:shape=box,x=4..8,y=4..8,z=4..8 threshold:low=0",
                                    "crop:x=4..8,y=4..8,z=4..8 threshold:low=0 reslice:like=scan.nrrd"}) {
        cli("run scan.nrrd -o kept.nrrd " + steps);
        Volume edited = read_volume(folder_ / "kept.nrrd");
        edited.set({40, 40, 40}, 1);
        write_volume(folder_ / "edited.nrrd", edited);
        EXPECT_THAT(measured("edited.nrrd"), HasSubstr("Particles: 2\nVolume fraction: 1 of")) << steps;
    }
}

TEST_F(StoredSample, DroppedParticlesCountOnlyInTheRegionThatTheyWereDroppedFrom) {
    write_cubes({0, 0, 1});
    const std::string region = "region:shape=box,x=4..40";
    cli("run scan.nrrd -o all.nrrd otsu keep:border=false");
    cli("run scan.nrrd -o part.nrrd " + region);
    EXPECT_THAT(measured("part.nrrd labels:file=all.nrrd"), HasSubstr("of the region"));
    cli("run part.nrrd -o own.nrrd otsu keep:border=false");
    EXPECT_EQ(measured("part.nrrd labels:file=own.nrrd"), measured("scan.nrrd " + region + " otsu keep:border=false"));
}

TEST_F(StoredSample, ARecordOfAnotherGridOrADamagedOneIsReported) {
    write_cubes({0, 0, 1});
    cli("run scan.nrrd -o kept.nrrd region:x=9.. otsu");
    const auto header_after = [&](std::string_view before, std::string_view after) {
        edit_header(before, after);
        return read_volume(folder_ / "edited.nrrd").header();
    };
    EXPECT_THAT(header_after("(1,0,0)", "(2,0,0)").sample.bounds, testing::SizeIs(1));
    for (const auto& [before, after, cause] :
         {std::array{"(1,0,0)", "(-1,0,0)", "cropped or turned"},
          std::array{"sizes: 61 49 49", "sizes: 49 61 49", "cropped or turned"},
          std::array{"cylinder", "cone", "damaged"}, std::array{"\"map\"", "\"nap\"", "damaged"},
          std::array{"\"bounds\":", "", "damaged"}}) {
        const Header header = header_after(before, after);
        EXPECT_THAT(header.sample.bounds, testing::IsEmpty()) << after;
        EXPECT_THAT(header.warnings, testing::ElementsAre(HasSubstr(cause))) << after;
    }
}

}  // namespace
}  // namespace voxwright::test
