#include "core/compute/scan.hpp"
#include "core/pipeline/step.hpp"

namespace voxwright {

namespace {

std::int64_t word_count(const Index3& size) {
    return divide_up(size[0], 32) * size[1] * size[2];
}

/// A checkerboard has the most.
std::int64_t most_runs(const Index3& size) {
    return divide_up(size[0], 2) * size[1] * size[2];
}

std::int64_t scratch_bytes(const Device& /*device*/, const Index3& size) {
    const std::int64_t runs = most_runs(size);
    constexpr std::int64_t rounding = 2048;
    return 8 * word_count(size) + 4 * runs + 8 * divide_up(runs, 32) + scan_scratch_bytes(word_count(size)) + rounding;
}

/// label.cl tells the method.
void label_components(Run& run, std::int32_t connectivity) {
    Device& device = run.device;
    const std::int64_t lanes = lanes_for(device, VoxelType::uint32);
    const Program program = Program{{"label.cl"}}.define("INPUT", run.input.type).define("LANES", lanes);
    const KernelShape shape = run.input.shape();
    const auto words_per_row = static_cast<std::int32_t>(divide_up(shape.x, 32));
    const std::int64_t words = word_count(run.input.size());

    const Buffer bits = device.allocate(4 * words);
    const Buffer runs_before = device.allocate(4 * words);
    device.launch_each(program, "pack", words, {run.input.buffer, shape, words_per_row, words, bits, runs_before});
    const std::int64_t runs = exclusive_scan(device, runs_before, words);

    // The output is not needed until the end, and always has room for the forest.
    const Buffer& parents = run.output.buffer;
    device.launch_each(program, "separate_runs", runs, {parents, runs});
    device.launch_each(program, "join_runs", words,
                       {bits, runs_before, words_per_row, words, shape, connectivity, parents});
    device.progress().advance(0.6);

    const std::int64_t groups = divide_up(runs, 32);
    const Buffer root_bits = device.allocate(4 * groups);
    const Buffer roots_before = device.allocate(4 * groups);
    device.launch_each(program, "mark_roots", groups, {parents, runs, root_bits, roots_before});
    run.findings["components"] = exclusive_scan(device, roots_before, groups);

    const Buffer run_labels = device.allocate(4 * runs);
    device.launch_each(program, "number_runs", runs, {parents, runs, root_bits, roots_before, run_labels});
    const std::int64_t vectors = run.output.padded_voxels() / lanes;
    device.launch_each(program, "write_labels", vectors,
                       {bits, runs_before, words_per_row, run_labels, shape, vectors, run.output.buffer});
}

Plan plan_label(const Invocation& given, const Header& input) {
    if (most_runs(input.grid.size) >= std::int64_t{1} << 32) throw Error("the volume is too large for 32-bit labels");
    Plan plan{.output = input, .in_place = true, .scratch_bytes = scratch_bytes};
    plan.output.type = VoxelType::uint32;
    plan.output.kind = Kind::labels;
    plan.run = [connectivity = std::stoi(given.word("connectivity"))](Run& run) {
        label_components(run, connectivity);
    };
    return plan;
}

}  // namespace

extern const Step label_step{
    .name = "label",
    .title = "Label components",
    .group = "Segmentation",
    .summary = "Number the connected components of the non-zero voxels",
    .parameters = {{"connectivity", "Voxels touch by faces (6), also by edges (18), or also by corners (26)",
                    ChoiceType{{"6", "18", "26"}, "26"}}},
    .plan = plan_label,
};

}  // namespace voxwright
