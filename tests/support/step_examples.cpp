#include "tests/support/step_examples.hpp"

#include "app/engine/catalogue.hpp"
#include "app/engine/result_file.hpp"
#include "classify/model/model_file.hpp"
#include "classify/steps.hpp"
#include "core/io/formats.hpp"
#include "core/mesh.hpp"
#include "core/pipeline/step_text.hpp"
#include "filters/editing/retouch.hpp"
#include "tests/support/particles.hpp"

namespace voxwright::test {

Invocation example_of(const Step& step) {
    const std::map<std::string, std::string> needed{
        {"scales", ":radii=1+2"},
        {"crop", ":x=3..20"},
        {"resample", ":factor=0.6"},
        {"spacing", ":size=2mm"},
        {"mask", ":with=input,fill=3"},
        {"combine", ":with=input"},
        {"close", ":shape=ball,radius=2"},
        {"vote", ":low=-9000,high=9000"},
        {"select", ":labels=2+4"},
        {"keep", ":largest=3"},
        {"islands", ":min-voxels=3"},
        {"tophat", ":shape=cone,radius=2"},
        {"fill-between", ":axis=z"},
        {"watershed", ":seeds=input"},
        {"morphometry", ":topology=true,thickness=true,anisotropy=true,tortuosity=true,skeleton=true"},
        {"reslice", ":x=3+1+0.5,y=-1+3+1"}};
    Invocation invocation =
        parse_step(all_steps(), step.name + (needed.contains(step.name) ? needed.at(step.name) : ""));
    for (const Parameter& parameter : step.parameters) {
        const auto* level = std::get_if<LevelType>(&parameter.type);
        if (level != nullptr && level->suggested) invocation.set(parameter.name, 40.0);
    }
    if (step.name == "train") {
        static const TemporaryFolder folder;
        if (folder.names().empty())
            write_volume(folder / "strokes.nrrd",
                         make_volume({.kind = Kind::labels, .grid = {.size = {45, 29, 23}}}, [](const Index3& at) {
                             return at[1] == 9 && at[2] % 5 == 0 ? 1 + at[0] / 23 : 0;
                         }));
        invocation.set("labels", folder / "strokes.nrrd");
        invocation.set("rounds", 4.0);
    }
    if (learns_from_strokes(invocation)) {
        const Tree first{{{37, 20}, {5, 900}, {17, 0}}, {1, -1, 0.5, -0.5}};
        const Tree second{{{0, 0}, {39, 9}, {10, 70}}, {-1, 1, 0.7F, -0.2F}};
        const Model model{
            TreeModel{{.scales = {0.3, 0.4, 0.6, 0.8}, .has_position = true}, {{1, {first}}, {2, {second}}}, 5000}};
        invocation.set("model", TextFile{"model", model_to_text(model)});
    }
    if (applies_edits(invocation))
        invocation = with_edits_as_text(
            with_edits(invocation, edits_of_touch_ups({45, 29, 23}, {{7, 3}, {8, 0}, {900, 2}}, {})));
    if (step.name == "labels" || step.name == "compare") {
        static const TemporaryFolder folder;
        if (folder.names().empty())
            write_volume(folder / "labels.nrrd", with_kind(noise(VoxelType::uint8, {45, 29, 23}), Kind::labels));
        invocation.set(step.parameters.front().name, folder / "labels.nrrd");
    }
    if (step.name == "convolve") {
        invocation.set("kernel", VolumeFile{"kernel", std::make_shared<Volume>(noise(VoxelType::float32, {3, 5, 3}))});
    }
    return invocation;
}

Volume example_input(const Step& step) {
    const Index3 size{45, 29, 23};
    if (step.input_use != InputUse::anything) return example_segmentation(Kind::labels);
    const std::array on_labels{"split",    "keep",          "islands",      "select",   "fill-holes",
                               "distance", "smooth-labels", "fill-between", "watershed"};
    if (std::ranges::count(on_labels, step.name) == 0) return noise(VoxelType::int16, size);
    return make_volume(VoxelType::int16, size,
                       [](const Index3& at) { return at[0] / 7 * (at[1] / 5) * (at[2] / 4 + 1) % 5; });
}

Invocation example_for_segmentations(const Step& step) {
    const std::map<std::string, std::string> own{{"tophat", ""},
                                                 {"convert", ":type=uint16"},
                                                 {"mask", ":with=input"},
                                                 {"vote", ":low=0,high=1"},
                                                 {"threshold", ":low=1,high=3"}};
    return own.contains(step.name) ? parse_step(all_steps(), step.name + own.at(step.name)) : example_of(step);
}

Volume example_segmentation(Kind kind) {
    return make_volume({VoxelType::uint8, kind, {.size = {45, 29, 23}}}, [&](const Index3& at) {
        const bool is_hole = at[0] % 7 == 3 && at[1] % 5 == 2 && at[2] % 4 == 1;
        const std::int64_t label = is_hole ? 0 : at[0] / 7 * (at[1] / 5) * (at[2] / 4 + 1) % 9;
        return kind == Kind::mask ? std::min<std::int64_t>(label, 1) : label;
    });
}

StepList steps_that_give_volumes(bool give) {
    StepList steps = all_steps();
    std::erase_if(steps, [&](const Step* step) { return (step->gives == DataType::volume) != give; });
    return steps;
}

std::string text_of_result(const Object& result) {
    const TemporaryFolder folder;
    const Path path = folder / (result.as<std::vector<Mesh>>() ? "result.ply" : "result.txt");
    write_object(result, {path});
    return read_text(path);
}

std::string step_case_name(const testing::TestParamInfo<const Step*>& info) {
    std::string name = info.param->name;
    std::ranges::replace(name, '-', '_');
    return name;
}

}  // namespace voxwright::test
