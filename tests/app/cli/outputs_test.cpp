#include "core/io/formats.hpp"
#include "tests/support/dicom.hpp"
#include "tests/support/particles.hpp"
#include "tests/support/process.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

using testing::HasSubstr;

class OutputFiles : public testing::Test {
protected:
    void SetUp() override {
        for (const char* name : {"a.nrrd", "b.nrrd"}) write_volume(folder_ / name, grains());
    }

    Finished shell(const std::string& script) const { return run_shell(script, folder_.path()); }

    /// A header of 8 by 8 by 2 voxels, whose data has a name that an output may have too.
    void write_detached(const std::string& header, const std::string& data) const {
        write_text(folder_ / data, std::string(64, 'a') + std::string(64, 'b'));
        write_text(folder_ / header,
                   "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 8 8 2\nencoding: raw\ndata file: " + data + '\n');
    }

    void expect_kept(const std::string& file, const std::string& arguments, int status, const char* cause) const {
        const std::string before = read_text(folder_ / file);
        const Finished done = shell("voxwright-cli " + arguments);
        EXPECT_EQ(done.status, status) << arguments << ": " << done.error;
        EXPECT_THAT(done.error, HasSubstr(cause)) << arguments;
        EXPECT_TRUE(read_text(folder_ / file) == before) << arguments;
    }

    TemporaryFolder folder_;
};

TEST_F(OutputFiles, TextNeverTakesAScansName) {
    for (const char* arguments :
         {"batch --recipe particles --table a.nrrd b.nrrd", "batch --recipe particles --summary a.nrrd b.nrrd",
          "measure b.nrrd -o a.nrrd otsu --overwrite", "run b.nrrd -o c.nrrd --report a.nrrd",
          "train b.nrrd --labels b.nrrd -o a.nrrd"})
        expect_kept("a.nrrd", arguments, 2, "should end in");
    expect_kept("a.nrrd", "batch -o a.nrrd b.nrrd", 2, "takes a folder");
    write_dicom(folder_ / "IM1", {});
    expect_kept("IM1", "batch --recipe particles --table IM1 b.nrrd", 2, "holds a scan");
}

TEST_F(OutputFiles, ATableMayStillGoIntoATextFileOrAPipe) {
    const Finished done = shell(R"(
        for name in t.txt t t; do voxwright-cli measure a.nrrd -o $name otsu > /dev/null; done
        voxwright-cli batch a.nrrd b.nrrd --recipe particles --table /dev/stdout | grep -c '^"')");
    EXPECT_EQ(done.out, "6\n") << done.error;
    EXPECT_EQ(read_text(folder_ / "t"), read_text(folder_ / "t.txt"));
}

TEST_F(OutputFiles, NoneReplacesAFileThatIsRead) {
    write_detached("d.nhdr", "data.nrrd");
    write_detached("e.nhdr", "data.json");
    write_detached("f.nhdr", "part1.stl");
    write_detached("g.nhdr", "turn_0001.png");
    write_detached("h.nhdr", "data.csv");
    write_text(folder_ / "r.json", R"({"format": "voxwright-recipe", "version": 1,
                                       "steps": [{"step": "mask", "with": "d.nhdr"}]})");
    for (const auto& [file, arguments] : std::vector<std::pair<std::string, std::string>>{
             {"data.nrrd", "run d.nhdr -o data.nrrd"},
             {"data.nrrd", "run e.nhdr -o data.nrrd --recipe r.json"},
             {"data.nrrd", "run a.nrrd -o data.nrrd convolve:kernel=d.nhdr"},
             {"data.nrrd", "segment e.nhdr --labels d.nhdr -o c.nrrd --probabilities data.nrrd"},
             {"data.json", "run d.nhdr -o c.nrrd labels:file=e.nhdr --report data.json"},
             {"data.json", "train d.nhdr --labels e.nhdr -o data.json"},
             {"r.json", "run d.nhdr -o c.nrrd --recipe r.json --report r.json"},
             {"data.csv", "measure d.nhdr otsu --intensity h.nhdr -o data.csv"},
             {"part1.stl", "mesh f.nhdr otsu -o 'part{label}.stl'"},
             {"turn_0001.png", "render g.nhdr -o turn.png --turntable 2"}})
        expect_kept(file, arguments, 2, "is an input too");
    write_detached("data.nhdr", "data.nrrd");
    expect_kept("data.nrrd", "batch data.nhdr -o .", 2, "is an input too");
}

TEST_F(OutputFiles, NoneReplacesAScenesVolume) {
    const Path examples = source_folder() / "tests/examples";
    if (!std::filesystem::exists(examples)) GTEST_SKIP() << "the source tree is not here";
    std::filesystem::copy_file(examples / "scene-1.vxscene", folder_ / "s.vxscene");
    write_detached("scan.nrrd", "data.json");
    expect_kept("data.json", "render s.vxscene -o p.png --report data.json", 2, "is an input too");
}

TEST_F(OutputFiles, AReadOnlyFileStaysEvenWithOverwrite) {
    std::filesystem::permissions(folder_ / "a.nrrd", std::filesystem::perms::owner_read);
    expect_kept("a.nrrd", "run b.nrrd -o a.nrrd invert --overwrite", 1, "read-only");
}

TEST_F(OutputFiles, NoneComesFromAScanThatChangedAfterItWasOpened) {
    // The report is opened after the scan and before the work, and a pipe holds the command up there.
    const Finished done = shell(R"(
        mkfifo report
        voxwright-cli run a.nrrd -o c.nrrd --report report &
        until ls -l /proc/$!/fd | grep -q a.nrrd; do sleep 0.05; done
        echo more >> a.nrrd
        cat report
        wait $!)");
    EXPECT_EQ(done.status, 1);
    EXPECT_THAT(done.error, HasSubstr("'a.nrrd' changed"));
    EXPECT_FALSE(std::filesystem::exists(folder_ / "c.nrrd"));
}

TEST_F(OutputFiles, ChosenThresholdsAndDroppedParticlesArePrinted) {
    const std::string steps = " a.nrrd otsu label keep:largest=1";
    const auto tells = testing::AllOf(HasSubstr("Chosen: otsu:threshold="), HasSubstr("Particles dropped by keep: "));
    EXPECT_THAT(shell("voxwright-cli measure -o t.csv" + steps).out, tells);
    EXPECT_THAT(shell("voxwright-cli run -o c.nrrd" + steps).error, tells);
    EXPECT_EQ(shell("voxwright-cli run --quiet -o c.nrrd" + steps).error, "");
}

}  // namespace
}  // namespace voxwright::test
