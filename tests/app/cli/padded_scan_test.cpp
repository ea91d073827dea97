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
                const double value = material_(depth).value_or(is_cube ? 200 : 100) + noise(random);
                slice.stored.push_back(static_cast<std::uint16_t>(depth > 0 ? std::lround(value) : padding));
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
    /// What takes the place of the cubes and their matrix at some depth below the field's edge.
    std::function<std::optional<double>(double)> material_ = [](double) { return std::nullopt; };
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

TEST_F(PaddedScan, AGapAndASecondVolumeBringTheirOwnRim) {
    write_scan();
    cli("run scan -o copy.nrrd gaussian");
    EXPECT_NEAR(threshold("scan combine:op=add,with=copy.nrrd otsu"), 290, 30);
    remove_slices({7, 8, 9});
    cli("run scan -o copy.nrrd gaussian");
    EXPECT_NEAR(threshold("copy.nrrd otsu"), 145, 10);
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
