#include <algorithm>
#include <cmath>
#include <set>

#include <nlohmann/json.hpp>

#include "core/io/formats.hpp"
#include "core/io/own_format.hpp"
#include "core/statistics.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

using testing::HasSubstr;

Vector3 centroid_index(const Volume& volume, double lowest) {
    Vector3 moment{};
    double mass = 0;
    for_each_voxel(volume.size(), [&](const Index3& voxel) {
        const double weight = volume.at(voxel) - lowest;
        if (std::isnan(weight)) return;
        mass += weight;
        moment = moment + centre_of(voxel) * weight;
    });
    return moment * (1 / mass);
}

void expect_numbers(const Volume& volume, const nlohmann::json& expected) {
    const Grid& grid = volume.header().grid;
    ASSERT_EQ(grid.size, expected["size"].get<Index3>());
    Statistics statistics;
    statistics.add(volume.header().type, volume.bytes());
    const auto sum = expected["sum"].get<double>();
    const bool lossy = expected["covers"].get<std::string>().starts_with("lossy");
    EXPECT_NEAR(static_cast<double>(statistics.sum), sum,
                lossy ? static_cast<double>(voxel_count(grid.size)) : 1e-6 * std::abs(sum));
    for (int axis = 0; axis < 3 && expected.contains("spacing_stated"); ++axis) {
        if (expected["spacing_stated"][axis] == false) continue;
        EXPECT_NEAR(grid.spacing[axis] / expected["spacing"][axis].get<double>(), 1, 1e-3);
    }
    EXPECT_NEAR(statistics.min, expected["min"].get<double>(), lossy ? 1 : 1e-6 * std::abs(statistics.min));
    EXPECT_NEAR(statistics.max, expected["max"].get<double>(), lossy ? 1 : 1e-6 * std::abs(statistics.max));
    // The centroid shows a flip or a wrong order of slices, which the sum cannot. Uneven slices have none as stored.
    if (statistics.max == statistics.min || expected.contains("slice_gaps")) return;
    const Vector3 centroid = centroid_index(volume, statistics.min);
    if (expected.contains("centroid_lps")) {
        EXPECT_LT(glm::distance(grid.position_of(centroid), expected["centroid_lps"].get<Vector3>()),
                  0.05 * glm::compMin(grid.spacing));
    } else {
        EXPECT_LT(glm::distance(centroid, expected["centroid_index"].get<Vector3>()), 0.05);
    }
}

void expect_regridded(const Volume& volume, const nlohmann::json& expected) {
    const Grid& grid = volume.header().grid;
    EXPECT_NEAR(dot(cross(grid.axes[0], grid.axes[1]), grid.axes[2]), 1, 1e-6);
    EXPECT_THAT(volume.header().warnings, testing::Contains(HasSubstr("regridded")));
    const Vector3 centroid = grid.position_of(centroid_index(volume, expected["min"].get<double>()));
    EXPECT_LT(glm::distance(centroid, expected["centroid_lps"].get<Vector3>()), glm::compMax(grid.spacing));
}

TEST(RealFiles, EveryCaseLoadsWithItsNumbersOrIsRefused) {
    const Path formats = shared_data() / "formats";
    if (!std::filesystem::exists(formats)) GTEST_SKIP() << formats << " is not there";
    int loaded = 0;
    for (const auto& expected : nlohmann::json::parse(read_text(formats / "expected.json"))) {
        const auto name = expected["path"].get<std::string>();
        SCOPED_TRACE(name);
        std::optional<Volume> volume;
        const std::string refusal = error_of([&] { volume = read_volume(formats / name, {.regrids = false}); });
        if (!volume) {
            EXPECT_FALSE(expected.contains("sum")) << refusal;
            EXPECT_THAT(refusal, HasSubstr(name));
            continue;
        }
        EXPECT_NE(expected["expect"], "message");
        const bool is_choice =
            !expected.contains("sum") || expected.value("note", "").find("say so") != std::string::npos;
        EXPECT_TRUE(!is_choice || !volume->header().warnings.empty());
        if (!expected.contains("sum")) continue;
        ++loaded;
        expect_numbers(*volume, expected);
        if (expected.contains("slice_gaps") || expected.contains("tilt_degrees"))
            expect_regridded(read_volume(formats / name), expected);
    }
    EXPECT_EQ(loaded, 80);
}

// The names and numbers are those that pydicom reads.
TEST(RealFiles, DicomSegmentationsHaveTheirSegments) {
    const Path folder = shared_data() / "formats/dicom/single";
    if (!std::filesystem::exists(folder)) GTEST_SKIP() << folder << " is not there";
    const Header seg = open_volume(folder / "seg_image_ct_binary.dcm")->header();
    EXPECT_EQ(seg.kind, Kind::labels);
    EXPECT_EQ(seg.names.at(0).name, "first segment");

    // Three rectangles of 400 by 300 mm, in planes that are 10 mm apart.
    const Grid scan{{50, 50, 5}, {10, 10, 10}, {-245, -245, -210}, glm::dmat3(1.0), true, true};
    const Volume contours = read_volume(folder / "rtstruct.dcm", {.scan_grid = scan});
    EXPECT_EQ(contours.header().names.at(0).name, "patient");
    EXPECT_EQ(std::ranges::count(contours.bytes(), std::byte{1}), 3 * 40 * 30);
}

}  // namespace
}  // namespace voxwright::test
