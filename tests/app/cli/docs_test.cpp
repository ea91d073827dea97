// Runs the commands of the manual as they are written.

#include <regex>

#include "core/io/formats.hpp"
#include "tests/support/contrasts.hpp"
#include "tests/support/dicom.hpp"
#include "tests/support/particles.hpp"
#include "tests/support/process.hpp"
#include "tests/support/series.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

namespace fs = std::filesystem;

/// The files that the manual's commands name.
void write_inputs(const Path& folder) {
    for (const char* name : {"ct", "scans"}) fs::create_directory(folder / name);
    const auto bone = [](std::int64_t z) { return z > 2 && z < 9; };
    for (int z = 0; z < 12; ++z) {
        write_dicom(folder / "ct" / std::to_string(z), {.stored = std::vector<std::uint16_t>(6, bone(z) ? 900 : 0),
                                                        .position = fmt::format(R"(0\0\{})", z),
                                                        .instance = z});
    }
    const Volume ct = read_volume(folder / "ct");
    write_volume(folder / "strokes.nrrd", make_volume({.grid = ct.header().grid}, [&](const Index3& at) {
                     return at[0] != 1 ? 0 : bone(at[2]) ? 2 : 1;
                 }));
    for (const char* name : {"sand.nrrd", "scans/a.nrrd", "scans/b.nrrd", "scan.zarr"})
        write_volume(folder / name, grains());
    const Header visit{.type = VoxelType::int16, .grid = centred_grid({33, 29, 24}, Vector3(4))};
    write_volume(folder / "visit_1.nii.gz", body_scan(visit, false));
    write_volume(folder / "visit_2.nii.gz", body_scan(visit, false, rigid_motion(5, {0, 0, 1}, {3, 0, 0})));
    fs::copy(source_folder() / "resources/recipes/particles.json", folder / "sand_recipe.json");
    fs::copy(source_folder() / "tests/examples/scene-1.vxscene", folder / "scene.vxscene");
    fs::copy(source_folder() / "tests/examples/scan.nrrd", folder / "scan.nrrd");
}

std::vector<std::string> shell_blocks(const Path& page) {
    const std::string text = read_text(page);
    std::vector<std::string> blocks;
    for (std::size_t start = text.find("```sh\n"); start != std::string::npos; start = text.find("```sh\n", start + 1))
        blocks.push_back(text.substr(start + 6, text.find("```", start + 6) - start - 6));
    return blocks;
}

TEST(Manual, EveryCommandWorks) {
    if (!fs::exists(source_folder() / "docs")) GTEST_SKIP() << "the checkout is not here";
    std::vector<Path> pages{source_folder() / "README.md"};
    for (const auto& entry : fs::directory_iterator(source_folder() / "docs")) {
        if (entry.path().extension() == ".md") pages.push_back(entry.path());
    }
    int count = 0;
    for (const Path& page : pages) {
        for (const std::string& block : shell_blocks(page)) {
            // Those that build and install are run by scripts/check-install and scripts/check-fresh.
            if (std::regex_search(block, std::regex("^(scripts/|cmake )"))) continue;
            const TemporaryFolder folder;
            write_inputs(folder.path());
            const Finished done = run_shell(block, folder.path());
            EXPECT_EQ(done.status, 0) << page << '\n' << block << done.error;
            ++count;
        }
    }
    EXPECT_GE(count, 6);
}

}  // namespace
}  // namespace voxwright::test
