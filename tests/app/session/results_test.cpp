#include "app/engine/result_file.hpp"
#include "classify/steps.hpp"
#include "core/io/formats.hpp"
#include "tests/app/session/fixture.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

using testing::HasSubstr;

/// A step of one file, as a newcomer would write it: the sum of each slice.
const Step slice_sums_step{
    .name = "slice-sums",
    .on_masks = {Effect::accepts},
    .on_labels = {Effect::refuses},
    .plan = [](const Invocation&, const Header& input) -> Plan {
        return {.output = input, .sweep = [](Sweep& sweep) {
                    if (sweep.input.header.grid.size[2] == 2) throw std::bad_alloc();
                    Table table{{{"slice"}, {"sum"}}, sweep.input.header.grid.physical};
                    const Volume volume = download(sweep.device, {sweep.input.header, sweep.input.whole()});
                    for (std::int64_t z = 0; z < volume.size()[2]; ++z)
                        table.columns[0].values.push_back(static_cast<double>(z));
                    table.columns[1].values.resize(table.rows());
                    for_each_voxel(volume.size(),
                                   [&](const Index3& at) { table.columns[1].values[at[2]] += volume.at(at); });
                    sweep.result = Object::of(std::move(table));
                }};
    },
    .gives = DataType::table};

class SessionResults : public SessionTest {
protected:
    /// Two channels of four voxels, with one particle in the first and two in the second.
    void write_channels(const std::string& name) const {
        write_text(folder_ / name,
                   "NRRD0004\ntype: uint8\ndimension: 4\nsizes: 2 4 1 1\nkinds: list domain domain domain\nencoding: "
                   "ascii\n\n9 9 9 0 9 9 9 9\n");
    }
};

TEST_F(SessionResults, AnyStepThatGivesATableIsShownAndExported) {
    session_.options.set_particle_style(ParticleStyle{});
    session_.stack.add_step(slice_sums_step);
    settle();
    const auto shown = session_.preview.outcome().particles;
    ASSERT_NE(shown, nullptr);
    EXPECT_EQ(shown->table->rows(), scan_.size()[2]);
    session_.exporter.export_result(folder_ / "sums.csv");
    settle();
    EXPECT_THAT(read_text(folder_ / "sums.csv"), testing::StartsWith("slice,sum\n0,"));
}

TEST_F(SessionResults, OtherScansAreReadInTheChosenChannel) {
    for (const char* name : {"a.nrrd", "b.nrrd"}) write_channels(name);
    session_.loader.open(folder_ / "a.nrrd", {.channel = 1});
    settle();
    session_.stack.set_value(add("threshold"), "low", 5.0);
    session_.long_runs.measure_scans({folder_ / "b.nrrd"}, folder_ / "table.csv", "");
    settle();
    EXPECT_EQ(std::ranges::count(read_text(folder_ / "table.csv"), '\n'), 1 + 2) << notice();
}

TEST_F(SessionResults, ALackOfMemoryCostsOnlyItsOwnScan) {
    std::vector<Path> scans;
    for (const std::int64_t depth : {1, 2, 3})
        write_volume(scans.emplace_back(folder_ / fmt::format("{}.nrrd", depth)),
                     noise(VoxelType::uint8, {4, 4, depth}));
    session_.stack.add_step(slice_sums_step);
    session_.long_runs.measure_scans(scans, folder_ / "table.csv", "", LongRuns::Rows::others);
    settle();
    EXPECT_THAT(notice(), testing::AllOf(HasSubstr("2 of 3 scans"), HasSubstr("2.nrrd': There is not enough memory")));
    EXPECT_EQ(std::ranges::count(read_text(folder_ / "table.csv"), '\n'), 1 + 1 + 3);
}

TEST_F(SessionResults, ImportedLabelsOutlastTheirFile) {
    const Volume labels =
        make_volume({.kind = Kind::labels, .grid = scan_.header().grid}, [](const Index3& at) { return at[0] / 20; });
    write_volume(folder_ / "labels.nrrd", labels);
    session_.importer.open_labels(folder_ / "labels.nrrd");
    settle();
    std::filesystem::remove(folder_ / "labels.nrrd");
    session_.scene.save(folder_ / "work.vxscene");
    settle();
    session_.loader.open(folder_ / "work.vxscene");
    settle();
    EXPECT_TRUE(same_voxels(result(), labels));
}

TEST_F(SessionResults, APaintedSceneAsAnInputGivesWhatItShows) {
    add("gaussian");
    session_.stack.set_value(add("train"), "rounds", 7.0);
    paint(1, {2, 2, 17}, {10, 2, 17});
    paint(2, {30, 24, 17}, {36, 24, 17});
    EXPECT_THAT(stack(), testing::ElementsAre("gaussian", "train", "classify"));
    session_.edits.set_editing(true);
    paint(3, {50, 40, 9}, {50, 40, 9});
    session_.scene.save(folder_ / "work.vxscene");
    settle();
    const Input input = Input::open(folder_ / "work.vxscene");
    run_to_file(device(), {input, input.steps}, {folder_ / "again.nrrd"});
    EXPECT_TRUE(same_voxels(read_volume(folder_ / "again.nrrd"), result()));
    EXPECT_EQ(result().at({50, 40, 9}), 3);
}

}  // namespace

}  // namespace voxwright::test
