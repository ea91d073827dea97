#include "filters/morphometry/pores.hpp"

#include <algorithm>

#include "filters/morphometry/phase_counts.hpp"
#include "filters/segmentation/components.hpp"
#include "filters/segmentation/label_index.hpp"

namespace voxwright {

namespace {

/// Numbers the components, and gives the flags of each, after a 0 for the rest.
std::vector<std::uint32_t> flags_of_components(const Phase& phase, const Box& sample, const Slabs& components) {
    Device& device = components.device();
    const std::int64_t count = label_components(phase.marks({}), 6, components);
    const Buffer reached = device.allocate_cleared(4 * (count + 1));
    components.visit_with(
        phase.marks(Phase::distinct), {1, 1}, [&](const Slab& slab, const Block& block, const Block& marks) {
            Program program = program_over_labels(marks, "morphometry/phase.cl");
            program.files.emplace_back("morphometry/pores.cl");
            const Index3 first{sample.origin[0], sample.origin[1], sample.origin[2] - block.box.origin[2]};
            launch_over_labels(device, program, "note_faces", marks,
                               {marks.buffer, block.buffer, block.shape(), block.place_of(slab), as_int4(first),
                                as_int4(sample.size), reached});
        });
    std::vector<std::uint32_t> flags =
        components.ranks().reduce(device.download<std::uint32_t>(reached, count + 1),
                                  [](std::uint32_t& total, std::uint32_t part) { total |= part; });
    for (std::uint32_t& own : std::span(flags).subspan(1)) {
        const std::uint32_t faces = std::exchange(own, PoreFlags::in_phase | (own != 0 ? PoreFlags::open : 0));
        for (int axis = 0; axis < 3; ++axis) own |= (faces >> 2 * axis & 3) == 3 ? PoreFlags::through(axis) : 0;
    }
    return flags;
}

void classify_pores(Sweep& sweep, std::optional<double> label, bool only_closed) {
    const Phase phase = Phase::of(sweep.input, label);
    const Slabs components = sweep.input.make(VoxelType::uint32);
    std::vector<std::uint32_t> classes = flags_of_components(phase, PhaseCounts(phase).sample_box(), components);
    for (std::uint32_t& own : classes) {
        own = own >= PoreFlags::through(0) ? 3 : (own + 1) / 2;
        if (only_closed && own > 1) own = 0;
    }
    look_up_labels(components, classes, sweep.output);
}

Plan plan_pores(const Invocation& given, const Header& input) {
    Plan plan = plan_for_phases(input);
    plan.output.type = VoxelType::uint8;
    plan.output.kind = Kind::labels;
    plan.output.quantity = "pores";
    plan.output.names = {
        {1, "Closed", {0.94F, 0.3F, 0.25F}}, {2, "Open", {0.98F, 0.8F, 0.3F}}, {3, "Through", {0.3F, 0.55F, 0.95F}}};
    const bool only_closed = given.word("only-closed") == "true";
    if (only_closed) plan.output.names.resize(1);
    plan.scratch_bytes = [](const Device&, const Index3& size) {
        return block_bytes(VoxelType::uint32, size) + PhaseCounts::scratch_bytes(size) + labelling_scratch_bytes(size);
    };
    plan.resources = {.overlap = 1, .passes = 8, .bytes_per_voxel = 5};
    plan.sweep = [only_closed, label = given.level("label")](Sweep& sweep) {
        classify_pores(sweep, label, only_closed);
    };
    return plan;
}

}  // namespace

Slabs flag_pores(const Phase& phase, const Box& sample) {
    const Slabs components = phase.labels.make(VoxelType::uint32);
    const std::vector<std::uint32_t> flags = flags_of_components(phase, sample, components);
    Slabs flagged = phase.labels.make(VoxelType::uint8);
    look_up_labels(components, flags, flagged);
    return flagged;
}

extern const Step pores_step{
    .name = "pores",
    .title = "Closed and open pores",
    .group = "Structure",
    .summary = "Label the pores as closed (1), open to the sample's border (2), or joining two opposite faces (3)",
    .keywords = "closed porosity, percolation, connected pores, isolated pores",
    .on_masks = {Effect::gives_labels},
    .on_labels = {Effect::gives_labels},
    .parameters = {{"label", "The phase that is the pores", CountType{.initial = 0, .most = UINT32_MAX}},
                   {"only-closed", "Whether to leave out the others, which hide the closed ones in 3D",
                    ChoiceType{{"true", "false"}, "false"}, "Only closed pores"}},
    .plan = plan_pores,
    .input_use = InputUse::phases,
};

}  // namespace voxwright
