#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "core/io/formats.hpp"
#include "core/statistics.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

using testing::HasSubstr;

/// These use what docs/formats.md lists as not supported, so they must be refused.
const std::set<std::string> unsupported{"dicom/single/693_J2KR.dcm", "dicom/series/jpeg2000",
                                        "dicom/single/mlut_18.dcm", "dicom/single/SC_rgb_rle_2frame.dcm",
                                        "dicom/single/seg_image_ct_binary.dcm"};

Vector3 centroid_index(const Volume& volume, double lowest) {
    Vector3 moment{};
    double mass = 0;
    for_each_voxel(volume.size(), [&](const Index3& voxel) {
        const double weight = volume.at(voxel) - lowest;
        if (std::isnan(weight)) return;
        mass += weight;
        moment = difference(moment, scaled(centre_of(voxel), -weight));
    });
    return scaled(moment, 1 / mass);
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
    // The centroid shows a flip or a wrong order of slices, which the sum cannot.
    if (expected.contains("centroid_lps") && !expected.contains("slice_gaps") && statistics.max > statistics.min) {
        const Vector3 centroid = grid.position_of(centroid_index(volume, statistics.min));
        EXPECT_LT(length_of(difference(centroid, expected["centroid_lps"].get<Vector3>())),
                  0.05 * std::ranges::min(grid.spacing));
    }
}

TEST(RealFiles, NrrdAndDicomAreReadRightOrRefused) {
    const Path formats = shared_data() / "formats";
    if (!std::filesystem::exists(formats)) GTEST_SKIP() << formats << " is not there";
    int loaded = 0;
    for (const auto& expected : nlohmann::json::parse(read_text(formats / "expected.json"))) {
        const auto name = expected["path"].get<std::string>();
        if (!name.starts_with("nrrd/") && !name.starts_with("dicom/")) continue;
        SCOPED_TRACE(name);
        const std::string refusal = error_of([&] { read_volume(formats / name); });
        if (unsupported.contains(name)) {
            EXPECT_THAT(refusal, HasSubstr("supported"));
        } else if (expected["expect"] == "message") {
            EXPECT_THAT(refusal, HasSubstr(name));
        } else if (expected.contains("sum")) {
            EXPECT_EQ(refusal, "no error");
            if (refusal == "no error") expect_numbers(read_volume(formats / name), expected);
            ++loaded;
        }
    }
    EXPECT_GT(loaded, 40);
}

}  // namespace
}  // namespace voxwright::test
