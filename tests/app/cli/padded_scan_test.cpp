// The padding that DICOM declares stays out of the sample after filters, also by way of a file.

#include <fstream>
#include <random>

#include "core/io/formats.hpp"
#include "tests/support/cli_folder.hpp"
#include "tests/support/dicom.hpp"

namespace voxwright::test {
namespace {

using testing::HasSubstr;

class PaddedScan : public CliFolder {
protected:
    /// Noisy cubes of 200 in a matrix of 100, with padding outside a circle that is narrower from slice 20 on. Each
    /// slice lies `lean` further along y.
    void write_scan(int padding = -2000, double lean = 0) const {
        std::filesystem::create_directory(folder_ / "scan");
        std::mt19937 random(3);
        std::normal_distribution<double> noise(0, 8);
        for (int z = 0; z < 36; ++z) {
            DicomSlice slice{.stored = {},
                             .columns = side,
                             .rows = side,
                             .position = fmt::format(R"(0\{}\{})", lean * z, z),
                             .spacing = R"(1\1)",
                             .instance = z + 1,
                             .is_signed = true,
                             .padding = {static_cast<std::uint16_t>(padding)}};
            for (int i = 0; i < side * side; ++i) {
                const int x = i % side;
                const int y = i / side;
                const bool is_cube = std::max({x % 18, y % 18, z % 18}) < 12;
                const double depth = (z < 20 ? 47 : 45) - std::hypot(x - 47.5, y - 47.5);
                const long value =
                    exact_(depth).value_or(std::lround(material_(depth).value_or(is_cube ? 200 : 100) + noise(random)));
                slice.stored.push_back(static_cast<std::uint16_t>(depth > 0 && depth < deepest_ ? value : padding));
            }
            write_dicom(folder_ / fmt::format("scan/{}.dcm", z), slice);
        }
    }

    void remove_slices(std::initializer_list<int> slices) const {
        for (const int z : slices) std::filesystem::remove(folder_ / fmt::format("scan/{}.dcm", z));
    }

    /// The number that follows `front` in what `measure` prints, which must leave out the padding.
    double figure(const std::string& arguments, std::string_view front) const {
        const Finished done = cli("measure -o t.csv " + arguments);
        const std::string text = done.out + done.error;
        EXPECT_THAT(text, HasSubstr("without padding")) << arguments;
        return std::stod(text.substr(text.find(front) + front.size()));
    }
    double threshold(const std::string& arguments) const { return figure(arguments, "otsu:threshold="); }

    static constexpr int side = 96;
    /// Padding lies farther in than this, too.
    double deepest_ = side;
    /// What takes the place of the cubes and their matrix at some depth below the field's edge.
    std::function<std::optional<double>(double)> material_ = [](double) { return std::nullopt; };
    /// The same, without noise.
    std::function<std::optional<int>(double)> exact_ = [](double) { return std::nullopt; };
};

TEST_F(PaddedScan, OtsuPartsTheMaterialsOfAFilteredCopy) {
    write_scan();
    for (const std::string steps :
         {"gaussian", "gaussian:sigma=2", "unsharp", "median", "convert:type=float32", "resample:factor=0.5",
          "resample:factor=1.5", "reslice:x=3+1+0", "gaussian crop:x=14..82,y=14..82"}) {
        cli("run scan -o copy.nrrd " + steps);
        const double direct = threshold("scan " + steps + " otsu");
        // A median leaves no values between the peaks, so any threshold there is as good.
        EXPECT_NEAR(direct, 145, steps == "median" ? 30 : 10) << steps;
        EXPECT_NEAR(threshold("copy.nrrd otsu"), direct, 5) << steps;
    }
}

TEST_F(PaddedScan, TheRecordLastsThroughEveryFormatAndFurtherSteps) {
    write_scan(3000);
    std::string last = "scan";
    for (const std::string name : {"a.nrrd", "b.nii.gz", "c.tif", "d.zarr"}) {
        cli(fmt::format("run {} -o {} gaussian:sigma=0.6", std::exchange(last, name), name));
        EXPECT_NEAR(threshold(name + " otsu"), 145, 10) << name;
    }
    EXPECT_NEAR(threshold("d.zarr median otsu"), 145, 10);
    EXPECT_EQ(threshold("d.zarr otsu --memory 3M"), threshold("d.zarr otsu"));
    EXPECT_NEAR(figure("d.zarr invert otsu", "fraction: "), 0.66, 0.1);
}

TEST_F(PaddedScan, AWrittenMaskMeasuresAsInOneRun) {
    write_scan();
    const auto measured = [&](const std::string& arguments) {
        return measurements(arguments, {"Particles:", "Volume"}, {"voxels", "touches_border"});
    };
    for (const std::string steps : {"otsu", "threshold:high=150", "crop:x=5..,z=9.. otsu label",
                                    "otsu resample:factor=0.5", "resample:factor=1.5 threshold:high=150"}) {
        cli("run scan -o mask.nrrd " + steps);
        const std::string direct = measured("scan " + steps);
        EXPECT_THAT(direct, HasSubstr("of the volume without padding"));
        EXPECT_EQ(measured("mask.nrrd"), direct) << steps;
    }
}

TEST_F(PaddedScan, TheEdgeOfThePaddingIsNoMaterialInAGradientOrATiltedScan) {
    write_scan();
    // The cubes' edges are a twentieth as high as that of the padding.
    EXPECT_LT(threshold("scan gradient otsu"), 50);
    EXPECT_NEAR(threshold("scan laplacian otsu"), 0, 25);
    write_scan(-2000, 0.3);
    cli("run scan -o copy.nii gaussian");
    EXPECT_NEAR(threshold("scan otsu"), 145, 10);
    EXPECT_NEAR(threshold("copy.nii otsu"), 145, 10);
}

TEST_F(PaddedScan, AMaterialThatLiesOnlyInTheRimStillCounts) {
    material_ = [](double depth) { return depth < 5 ? 1000 : 100; };
    write_scan();
    for (const std::string step : {"gaussian:sigma=2", "bilateral", "tophat:radius=4"}) {
        cli("run scan -o copy.nrrd " + step);
        EXPECT_NEAR(figure("copy.nrrd otsu", "fraction: "), 0.2, 0.06) << step;
    }
    // Sharpening takes all of a thin wall beyond the scan's highest value.
    material_ = [](double depth) { return depth > 3 && depth < 5 ? 2000 : 100; };
    write_scan();
    EXPECT_NEAR(figure("scan unsharp otsu", "fraction: "), 0.08, 0.02);
}

TEST_F(PaddedScan, AirThatLiesOnlyInTheRimStillCounts) {
    material_ = [](double depth) { return depth < 6 ? -1000 : 100; };
    write_scan();
    for (const std::string steps : {"gaussian:sigma=2", "convert:type=float32 gaussian:sigma=2", "median:radius=3"}) {
        cli("run scan -o copy.nrrd " + steps);
        EXPECT_NEAR(figure("copy.nrrd otsu", "fraction: "), 0.755, 0.03) << steps;
    }
}

TEST_F(PaddedScan, AClippedFringeOrAStrayVoxelLetsNoRampIn) {
    for (const double lean : {0.0, 0.3}) {
        for (const bool is_fringe : {true, false}) {
            int pixels = 0;
            exact_ = [&](double depth) {
                const bool is_set = is_fringe ? depth < 3 : depth > 40 && ++pixels == 99;
                return is_set ? std::optional(-1024) : std::nullopt;
            };
            write_scan(-2000, lean);
            cli("run scan -o copy.nrrd gaussian:sigma=1.5");
            EXPECT_NEAR(threshold("scan gaussian:sigma=1.5 otsu"), 145, 10) << lean << is_fringe;
            EXPECT_NEAR(threshold("copy.nrrd otsu"), 145, 10) << lean << is_fringe;
        }
    }
}

TEST_F(PaddedScan, AirThatWasClippedToThePaddingsValueStaysInAnErodedCopy) {
    int pixels = 0;
    material_ = [](double depth) { return depth < 20 ? -990 : 100; };
    exact_ = [&](double depth) { return depth < 20 && ++pixels % 7 == 0 ? std::optional(-1024) : std::nullopt; };
    write_scan(-1024);
    cli("run scan -o copy.nrrd erode");
    const std::string summary = cli("measure copy.nrrd -o t.csv otsu").out;
    EXPECT_THAT(summary, testing::ContainsRegex("fraction: 0\\.2[0-9]* of the volume within the field of view"));
}

TEST_F(PaddedScan, TheRangeDoesNotOutlastAnElementThatRaisesAllValues) {
    write_scan();
    Volume element({.type = VoxelType::float32, .grid = {.size = {3, 3, 3}}});
    std::ranges::fill(writable_voxels_in<float>(element.bytes()), 80);
    write_volume(folder_ / "raised.nrrd", element);
    cli("run scan -o copy.nrrd dilate:element=raised.nrrd");
    const double flat = threshold("scan dilate otsu");
    EXPECT_NEAR(threshold("scan dilate:element=raised.nrrd otsu"), flat + 80, 5);
    EXPECT_NEAR(threshold("copy.nrrd otsu"), flat + 80, 5);
}

TEST_F(PaddedScan, AFilterThatIsWiderThanTheRimLeavesTheSameThreshold) {
    write_scan();
    cli("run scan -o copy.nrrd gaussian:sigma=7");
    EXPECT_NEAR(threshold("copy.nrrd otsu"), threshold("scan gaussian:sigma=7 otsu"), 2);
}

TEST_F(PaddedScan, PaddingThatTheDataEncloseStaysOutOfASmoothedCopy) {
    deepest_ = 27;
    for (const auto& [padding, lean] : {std::pair{-2000, 0.0}, std::pair{3000, 0.0}, std::pair{-2000, 0.3}}) {
        write_scan(padding, lean);
        cli("run scan -o a.nrrd gaussian:sigma=0.7");
        cli("run a.nrrd -o b.nii median");
        EXPECT_NEAR(threshold("a.nrrd otsu"), 145, 10) << padding;
        EXPECT_NEAR(figure("a.nrrd otsu", "fraction: "), figure("scan gaussian:sigma=0.7 otsu", "fraction: "), 0.01);
        EXPECT_NEAR(threshold("b.nii otsu"), 145, 30) << padding;
        cli("run scan -o a.nrrd unsharp");
        EXPECT_NEAR(threshold("scan unsharp otsu"), 145, 10) << padding;
        EXPECT_NEAR(threshold("a.nrrd otsu"), 145, 10) << padding;
    }
}

TEST_F(PaddedScan, EnclosedPaddingThatCannotBeFoundAgainIsNamed) {
    deepest_ = 27;
    write_scan();
    cli("run scan -o mask.nrrd otsu");
    EXPECT_THAT(cli("measure mask.nrrd -o t.csv").out, HasSubstr("of the volume within the field of view"));
    cli("run scan -o copy.nrrd gaussian invert");
    EXPECT_THAT(cli("run copy.nrrd -o mask.nrrd otsu").error, HasSubstr("padding lies amid its data"));
    EXPECT_THAT(cli("run scan -o mask.nrrd gaussian invert otsu").error, testing::Not(HasSubstr("amid")));
}

TEST_F(PaddedScan, TheRecordedRangeIsIgnoredOnceThePaddingLiesWithinIt) {
    write_scan();
    cli("run scan -o copy.nrrd gaussian");
    std::string text = read_text(folder_ / "copy.nrrd");
    const std::string_view key = "\"values\":[";
    std::ofstream(folder_ / "edited.nrrd", std::ios::binary) << text.insert(text.find(key) + key.size(), "-30");
    EXPECT_NEAR(threshold("edited.nrrd otsu"), 145, 10);
}

TEST_F(PaddedScan, AGapAndASecondVolumeBringTheirOwnRim) {
    write_scan();
    cli("run scan -o copy.nrrd gaussian");
    EXPECT_NEAR(threshold("scan combine:op=add,with=copy.nrrd otsu"), 290, 30);
    remove_slices({7, 8, 9});
    cli("run scan -o copy.nrrd gaussian");
    EXPECT_NEAR(threshold("copy.nrrd otsu"), 145, 10);
    for (const double lean : {0.0, 0.3}) {
        write_scan(-2000, lean);
        remove_slices({7, 8, 9, 19, 21});
        cli("run scan -o mask.nrrd otsu");
        EXPECT_EQ(figure("mask.nrrd", "fraction: "), figure("scan otsu", "fraction: ")) << lean;
        EXPECT_NEAR(figure("mask.nrrd", "fraction: "), 8.0 / 27, 0.015) << lean;
    }
}

TEST_F(PaddedScan, ADamagedOrMisplacedRecordIsReported) {
    write_scan();
    cli("run scan -o copy.nrrd gaussian");
    for (const auto& [before, after, cause] : {std::array{"(1,0,0)", "(-1,0,0)", "cropped or turned"},
                                               std::array{"\"corners\":[[", "\"corners\":[[99", "damaged"},
                                               std::array{"\"first_slice\":20", "\"first_slice\":0", "damaged"},
                                               std::array{"\"first_slice\":20", "\"first_slice\":36", "damaged"},
                                               std::array{"\"rim\":[", "\"rim\":[-", "damaged"}}) {
        std::string text = read_text(folder_ / "copy.nrrd");
        std::ofstream(folder_ / "edited.nrrd", std::ios::binary)
            << text.replace(text.find(before), std::string_view(before).size(), after);
        const Header header = read_volume(folder_ / "edited.nrrd").header();
        EXPECT_EQ(header.sample.field_of_view, std::nullopt) << after;
        EXPECT_THAT(header.warnings, testing::ElementsAre(HasSubstr(cause))) << after;
    }
}

}  // namespace
}  // namespace voxwright::test
