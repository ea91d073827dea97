#include <nlohmann/json.hpp>

#include "core/io/formats.hpp"
#include "tests/support/particles.hpp"
#include "tests/support/process.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

using testing::HasSubstr;

class UnderMpi : public testing::Test {
protected:
    void SetUp() override { write_volume(scan_, grains()); }

    /// What is printed, and what is written to `output`, must be what one process gives.
    static void expect_same_on(int ranks, const std::vector<std::string>& arguments,
                               const std::function<std::string()>& output) {
        const Finished alone = run_cli(arguments);
        ASSERT_EQ(alone.status, 0) << alone.error;
        const std::string expected = output();
        const Finished together = run_cli_on_ranks(ranks, arguments);
        ASSERT_EQ(together.status, 0) << together.error;
        EXPECT_EQ(together.out, alone.out);
        EXPECT_TRUE(output() == expected);
    }

    /// They also remove it.
    static auto text_of(const std::string& path) {
        return [path] {
            std::string text = read_text(path);
            std::filesystem::remove(path);
            return text;
        };
    }
    static auto voxels_of(const std::string& path) {
        return [path] {
            const Volume volume = read_volume(path);
            std::filesystem::remove_all(path);
            return std::string(reinterpret_cast<const char*>(volume.bytes().data()), volume.bytes().size());
        };
    }

    TemporaryFolder folder_;
    std::string scan_ = folder_ / "scan.nrrd";
    std::string table_ = folder_ / "table.csv";
};

TEST_F(UnderMpi, VolumesAndTablesAreThoseOfOneProcess) {
    expect_same_on(2, {"run", scan_, "-o", folder_ / "out.zarr", "--recipe", "particles"},
                   voxels_of(folder_ / "out.zarr"));
    expect_same_on(3, {"run", scan_, "-o", folder_ / "out.nii", "gaussian", "otsu", "distance"},
                   voxels_of(folder_ / "out.nii"));
    expect_same_on(3, {"measure", scan_, "-o", table_, "--recipe", "particles"}, text_of(table_));
    expect_same_on(2, {"measure", scan_, "-o", table_, "--intensity", scan_, "median", "otsu"}, text_of(table_));
    expect_same_on(2, {"info", scan_}, [] { return ""; });
    EXPECT_THAT(folder_.names(), testing::ElementsAre("scan.nrrd"));
}

TEST_F(UnderMpi, ABatchIsSharedAndKeepsItsOrder) {
    std::vector<std::string> arguments{"batch", "--recipe", "particles", "--table", table_};
    for (const std::int64_t cut : {0, 2, 4}) {
        const Index3 size = grains().size();
        write_volume(arguments.emplace_back(folder_ / fmt::format("{}.nrrd", cut)),
                     cut_out(grains(), {{cut, 0, 0}, {size[0] - cut, size[1], size[2]}}));
    }
    expect_same_on(2, arguments, text_of(table_));
    arguments.insert(arguments.end() - 2, folder_ / "missing.nrrd");
    const Finished done = run_cli_on_ranks(2, arguments);
    EXPECT_EQ(done.status, 1);
    EXPECT_THAT(done.error, testing::AllOf(HasSubstr("missing.nrrd"), HasSubstr("1 of 4 scans failed")));
    EXPECT_THAT(read_text(table_), HasSubstr("4.nrrd"));
}

TEST_F(UnderMpi, SmallScansThatOvertakeALargeOneKeepTheirPlaces) {
    std::vector<std::string> arguments{"batch", "--step", "threshold:low=250", "--table", table_};
    for (int scan = 0; scan < 9; ++scan) {
        const std::int64_t side = scan % 4 == 1 ? 90 : 12;
        write_volume(arguments.emplace_back(folder_ / fmt::format("{}.nrrd", scan)),
                     noise(VoxelType::uint8, {side, side, side}, scan));
    }
    expect_same_on(3, arguments, text_of(table_));
}

TEST_F(UnderMpi, ABatchOfPhasesHasNoSummary) {
    const Finished done = run_cli_on_ranks(2, {"batch", scan_, "--step", "otsu", "--step", "morphometry", "--table",
                                               table_, "--summary", folder_ / "summary.csv"});
    EXPECT_EQ(done.status, 1);
    EXPECT_THAT(done.error, HasSubstr("Only a table of particles has a summary"));
}

TEST_F(UnderMpi, AFailureOnOneRankEndsAllWithOneMessageAndNoOutput) {
    const auto expect_one_message = [&](const Finished& done, int status, const char* cause) {
        EXPECT_EQ(done.status, status);
        EXPECT_THAT(done.error, HasSubstr(cause));
        EXPECT_EQ(std::ranges::count(done.error, '\n'), 1) << done.error;
    };
    // Only the last rank gets to the damaged chunk.
    write_volume(folder_ / "in.zarr", noise(VoxelType::uint8, {20, 20, 190}));
    write_text(folder_ / "in.zarr/0/5/0/0", "damaged");
    for (const char* name : {"out.zarr", "out.nrrd"})
        expect_one_message(run_cli_on_ranks(3, {"run", folder_ / "in.zarr", "-o", folder_ / name, "gaussian"}), 1,
                           "chunk '5/0/0' is damaged");
    expect_one_message(
        run_cli_on_ranks(2, {"measure", scan_, "-o", table_, "otsu"},
                         "[ $OMPI_COMM_WORLD_RANK = 0 ] || export OCL_ICD_VENDORS=/nonexistent OCL_ICD_FILENAMES="),
        1, "No OpenCL device");
    expect_one_message(run_cli_on_ranks(2, {"run", scan_, "-o", folder_ / "out.nrrd", "blur"}), 2, "no step 'blur'");
    EXPECT_THAT(folder_.names(), testing::UnorderedElementsAre("scan.nrrd", "in.zarr"));
}

using Outputs = UnderMpi;

TEST_F(Outputs, ReplaceNeitherAnInputNorEachOther) {
    const std::string zarr = folder_ / "a.zarr";
    const std::string mask = folder_ / "mask.nrrd";
    write_volume(zarr, grains());
    write_volume(mask, grains());
    for (const std::string& input : {zarr, zarr + "/", zarr + "/0", zarr + "/.zattrs"})
        EXPECT_THAT(run_cli({"run", input, "-o", zarr}).error, HasSubstr("is an input too")) << input;
    EXPECT_THAT(run_cli({"run", scan_, "-o", mask, "mask:with=" + mask}).error, HasSubstr("is an input too"));
    EXPECT_THAT(run_cli({"measure", scan_, "-o", table_, "--summary", table_}).error, HasSubstr("two outputs"));
    EXPECT_EQ(run_cli({"run", zarr, "-o", zarr, "--overwrite", "crop:x=0..5"}).status, 0);
    EXPECT_EQ(read_volume(zarr).size()[0], 5);
}

TEST_F(Outputs, AnInterruptLeavesNoPartOfAFolder) {
    const Finished done = run_shell(
        "truncate -s 4G in_1024x1024x4096_uint8.raw\n"
        "voxwright-cli run in_*.raw -o out.zarr --memory 64M median &\n"
        "until compgen -G '.*.part' >/dev/null; do kill -0 $!; sleep 0.05; done; kill $!; wait $!",
        folder_.path());
    EXPECT_THAT(done.error, HasSubstr("interrupted"));
    EXPECT_THAT(folder_.names(), testing::UnorderedElementsAre("scan.nrrd", "in_1024x1024x4096_uint8.raw"));
}

using LittleMemory = UnderMpi;

TEST_F(LittleMemory, ServesEveryCommand) {
    write_volume(scan_, make_volume(VoxelType::int16, {100, 90, 900},
                                    [](const Index3& at) { return at[0] / 20 % 2 * (at[2] / 50 % 2) * 100; }));
    const auto in_slabs = [&](std::vector<std::string> arguments) {
        arguments.insert(arguments.end(), {"--memory", "14M", "--report", folder_ / "report.json"});
        const Finished done = run_cli(arguments);
        EXPECT_EQ(done.status, 0) << done.error;
        EXPECT_EQ(nlohmann::json::parse(read_text(folder_ / "report.json"))["in_slabs"], true);
        return done.out + done.error;
    };
    EXPECT_THAT(in_slabs({"measure", scan_, "-o", table_, "otsu"}), HasSubstr("Particles: 18\n"));
    EXPECT_THAT(in_slabs({"render", scan_, "-o", folder_ / "a.png", "--size", "64x64", "otsu"}),
                HasSubstr("drawn reduced"));
    EXPECT_EQ(in_slabs({"render", scan_, "-o", folder_ / "a.png", "--size", "64x64", "--slice", "x=30"}), "");
    // The surfaces must fit that memory too.
    in_slabs({"mesh", scan_, "-o", folder_ / "slabs.stl", "otsu", "keep:largest=1"});
    ASSERT_EQ(run_cli({"mesh", scan_, "-o", folder_ / "whole.stl", "otsu", "keep:largest=1"}).status, 0);
    EXPECT_EQ(run_program({"cmp", folder_ / "slabs.stl", folder_ / "whole.stl"}).status, 0);
}

}  // namespace
}  // namespace voxwright::test
