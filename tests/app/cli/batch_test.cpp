#include "core/io/files/file_stamps.hpp"
#include "core/io/formats.hpp"
#include "tests/support/dicom.hpp"
#include "tests/support/particles.hpp"
#include "tests/support/process.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

using testing::HasSubstr;

class BatchRuns : public testing::Test {
protected:
    void SetUp() override {
        for (const char* name : {"a.nrrd", "c.nrrd", "d.nrrd"}) write_volume(folder_ / name, grains());
        write_volume(folder_ / "empty.nrrd", Volume({.grid = grains().header().grid}));
        write_recipe(R"({"step": "threshold", "low": 80})");
    }

    void write_recipe(const std::string& steps) const {
        write_text(folder_ / "r.json", R"({"format": "voxwright-recipe", "version": 1, "steps": [)" + steps + "]}");
    }

    static std::string command(const std::string& rest) {
        return "voxwright-cli batch --recipe r.json --table t.csv --summary s.csv -o out " + rest;
    }
    Finished shell(const std::string& script) const { return run_shell(script, folder_.path()); }
    std::string tables() const { return read_text(folder_ / "t.csv") + read_text(folder_ / "s.csv"); }
    std::string tables_after(const std::string& rest) const {
        const Finished done = shell(command(rest));
        EXPECT_EQ(done.status, 0) << done.error;
        return tables();
    }

    TemporaryFolder folder_;
    std::string all_ = "a.nrrd empty.nrrd c.nrrd d.nrrd";
};

TEST_F(BatchRuns, AKilledOneKeepsItsRowsAndResumes) {
    const std::string half = tables_after("a.nrrd empty.nrrd");
    const std::string whole = tables_after(all_);
    for (const std::string signal : {"TERM", "KILL"}) {
        // A pipe in the place of the third scan holds the batch up there.
        shell("rm -r out t.csv s.csv; mv c.nrrd kept; mkfifo c.nrrd\n" + command(all_) +
              " &\nuntil grep -qs empty s.csv || ! kill -0 $!; do sleep 0.05; done\nkill -" + signal +
              " $!; wait $! || mv kept c.nrrd");
        EXPECT_EQ(tables(), half);
        const FileStamps finished({folder_ / "out/a.nrrd", folder_ / "out/empty.nrrd"});
        EXPECT_EQ(tables_after(all_ + " --resume"), whole);
        EXPECT_NO_THROW(finished.check_unchanged());
        EXPECT_EQ(shell("ls -A out").out, "a.nrrd\nc.nrrd\nd.nrrd\nempty.nrrd\n");
    }
    EXPECT_EQ(tables_after("./a.nrrd d.nrrd --resume"), whole);
}

TEST_F(BatchRuns, ResumingRedoesTornRowsAndChangedScans) {
    const std::string whole = tables_after(all_);
    std::filesystem::resize_file(folder_ / "t.csv", std::filesystem::file_size(folder_ / "t.csv") - 9);
    EXPECT_EQ(tables_after(all_ + " --resume"), whole);

    std::filesystem::remove(folder_ / "out/c.nrrd");
    write_volume(folder_ / "d.nrrd", Volume({.grid = grains().header().grid}));
    const std::string resumed = tables_after(all_ + " --resume");
    EXPECT_TRUE(std::filesystem::exists(folder_ / "out/c.nrrd"));
    EXPECT_EQ(resumed, tables_after(all_));
}

TEST_F(BatchRuns, EarlierTablesSurviveOtherSettingsAndFailures) {
    const std::string earlier = tables_after("a.nrrd");
    EXPECT_EQ(shell(command("missing.nrrd")).status, 1);
    EXPECT_THAT(shell(command(all_ + " --resume --unit um")).error, HasSubstr("Cannot resume"));
    write_recipe(R"({"step": "threshold", "low": 90})");
    EXPECT_THAT(shell(command(all_ + " --resume")).error, HasSubstr("another recipe"));
    EXPECT_THAT(shell("rm .t.csv.resume\n" + command(all_ + " --resume")).error, HasSubstr("no record"));
    EXPECT_EQ(tables(), earlier);
}

TEST_F(BatchRuns, RanksResumeWhatOneProcessBegan) {
    const std::string whole = tables_after(all_);
    tables_after("a.nrrd");
    const Finished done = shell("mpirun --timeout 300 -n 2 " + command(all_ + " --resume"));
    EXPECT_EQ(done.status, 0);
    EXPECT_THAT(done.error, HasSubstr("1 of 4 scans are finished"));
    EXPECT_EQ(tables(), whole);
}

TEST_F(BatchRuns, AResultReplacesAnEarlierOneButNoOtherScanOfItsName) {
    write_recipe(R"({"step": "otsu"})");
    const Finished done = shell(R"(
        mkdir out && cp a.nrrd out/a.nrrd
        voxwright-cli batch a.nrrd --recipe r.json -o out > /dev/null || cmp a.nrrd out/a.nrrd && echo spared
        voxwright-cli batch a.nrrd --recipe r.json -o out --overwrite > /dev/null
        voxwright-cli batch a.nrrd --recipe r.json -o out > /dev/null && ls out)");
    EXPECT_EQ(done.out, "spared\na.nrrd\n");
    EXPECT_THAT(done.error, HasSubstr("would replace the scan 'out/a.nrrd'"));
    EXPECT_EQ(read_volume(folder_ / "out/a.nrrd").header().kind, Kind::mask);
}

TEST_F(BatchRuns, TheSummaryTellsEachResultAndItsFolderHoldsNoBookkeeping) {
    write_volume(folder_ / "head.nii.gz", grains());
    write_recipe(R"({"step": "spacing", "size": "12um"}, {"step": "otsu"})");
    const Finished done = shell(R"(
        mv a.nrrd core_7.9um
        voxwright-cli batch core_7.9um head.nii.gz --recipe r.json --unit um --summary out/s.csv -o out > /dev/null
        ls -A out)");
    EXPECT_EQ(done.out, "core_7.9um.nrrd\nhead.nrrd\ns.csv\n") << done.error;
    EXPECT_THAT(read_text(folder_ / "out/s.csv"),
                testing::AllOf(HasSubstr("d90_volume_um,result,voxel_size_x_um,voxel_size_y_um,voxel_size_z_um,"
                                         "thresholds,volume_fraction_of,weighting\n"),
                               HasSubstr(R"(,"out/head.nrrd",12,12,12,"otsu:threshold=)")));
}

TEST_F(BatchRuns, AReportHoldsNoPatientsId) {
    std::filesystem::create_directory(folder_ / "ct");
    write_dicom(folder_ / "ct/1", {.patient = "ID4711", .series = 1});
    write_dicom(folder_ / "ct/2", {.patient = "ID4712", .series = 2});
    for (const std::string series : {"9", "ID4711"}) {
        EXPECT_EQ(shell(command("ct --report report.json --series " + series)).status, 1);
        EXPECT_THAT(read_text(folder_ / "report.json"),
                    testing::AllOf(HasSubstr("it has no"), testing::Not(HasSubstr("ID47"))));
    }
}

}  // namespace
}  // namespace voxwright::test
