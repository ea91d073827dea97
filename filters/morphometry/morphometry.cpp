#include "filters/morphometry/morphometry.hpp"

#include <algorithm>
#include <cmath>

#include "core/compute/region_rows.hpp"
#include "filters/morphometry/diffusion.hpp"
#include "filters/morphometry/phase_measures.hpp"
#include "filters/morphometry/skeleton.hpp"
#include "filters/morphometry/thickness.hpp"

namespace voxwright {

namespace {

constexpr std::size_t most_phases = 256;

std::vector<std::uint32_t> phases_in(const Slabs& labels) {
    if (labels.header.kind == Kind::mask) return {0, 1};
    const LabelIndex label_index(labels, false);
    std::vector<std::uint32_t> phases{0};
    for (const LabelIndex::Member& member : label_index.members()) phases.push_back(member.label);
    if (phases.size() > most_phases) {
        throw Error(
            "there are {} labels, but it takes at most {} phases; use the step measure for particles, or make one mask "
            "of them with the step treat-as (give treat-as:kind=mask)",
            phases.size(), most_phases);
    }
    return phases;
}

Column column_of_phase(const PhaseMeter& phase, std::size_t rows) {
    return {fmt::format("fraction_{}", phase.label()), fmt::format("Label {}", phase.label()), 0,
            std::vector<double>(rows)};
}

Table profile_table(std::span<const PhaseMeter> phases, const Grid& grid, int axis) {
    const std::vector<double>& of_sample = phases.front().counts().of_sample.at(axis);
    Table table{{{"slice", "Slice"}, {"position", fmt::format("Along {}", "xyz"[axis]), 1}}, grid.physical};
    for (std::size_t slice = 0; slice < of_sample.size(); ++slice) {
        table.columns[0].values.push_back(static_cast<double>(slice));
        table.columns[1].values.push_back(static_cast<double>(slice) * grid.spacing[axis]);
    }
    for (const PhaseMeter& phase : phases) {
        Column& column = table.columns.emplace_back(column_of_phase(phase, of_sample.size()));
        std::ranges::transform(phase.counts().of_phase.at(axis), of_sample, column.values.begin(), std::divides());
    }
    return table;
}

/// The classes are two voxels wide, as a voxel more of radius is.
Table distribution_table(std::span<const PhaseMeter> phases, const Grid& grid) {
    const double width = 2 * glm::compMin(grid.spacing);
    const auto class_of = [&](const PhaseMeter::Share& share) {
        return static_cast<std::size_t>(std::max(std::lround(share.thickness / width), 1L) - 1);
    };
    std::size_t classes = 0;
    for (const PhaseMeter& phase : phases) {
        if (!phase.distribution().empty()) classes = std::max(classes, class_of(phase.distribution().back()) + 1);
    }
    Table table{{{"class", "Class"}, {"thickness", "Thickness", 1}}, grid.physical};
    for (std::size_t own = 1; own <= classes; ++own) {
        table.columns[0].values.push_back(static_cast<double>(own));
        table.columns[1].values.push_back(static_cast<double>(own) * width);
    }
    for (const PhaseMeter& phase : phases) {
        Column& column = table.columns.emplace_back(column_of_phase(phase, classes));
        for (const PhaseMeter::Share& share : phase.distribution())
            column.values[class_of(share)] += share.voxels / phase.counts().voxels();
    }
    return table;
}

Table branch_table(std::span<const PhaseMeter> phases, const Grid& grid) {
    Table table{{{Table::label_column, "Label"},
                 {"branch", "Branch"},
                 {"length", "Length", 1},
                 {"mean_diameter", "Mean diameter", 1},
                 {"chord", "Chord", 1},
                 {"free_ends", "Free ends"}},
                grid.physical};
    for (const char* name : {"start_x", "start_y", "start_z", "end_x", "end_y", "end_z"})
        table.columns.push_back({name, name, 1});
    for (const PhaseMeter& phase : phases) {
        for (double number = 1; const Branch& own : phase.branches()) {
            const std::array<double, 12> row{1.0 * phase.label(),
                                             number++,
                                             own.length,
                                             std::isfinite(own.mean_diameter) ? own.mean_diameter : NAN,
                                             glm::distance(own.start, own.end),
                                             1.0 * own.free_ends,
                                             own.start.x,
                                             own.start.y,
                                             own.start.z,
                                             own.end.x,
                                             own.end.y,
                                             own.end.z};
            for (std::size_t i = 0; i < row.size(); ++i) table.columns[i].values.push_back(row.at(i));
        }
    }
    return table;
}

Table table_of_phases(std::span<const PhaseMeter> phases, const Grid& grid, const Invocation& given) {
    Table table{phases.front().row(), grid.physical};
    for (const PhaseMeter& phase : phases.subspan(1)) {
        for (std::size_t i = 0; i < table.columns.size(); ++i)
            table.columns[i].values.push_back(phase.row()[i].values.front());
    }
    table.details[profile_detail] =
        std::make_shared<Table>(profile_table(phases, grid, given.word("axis").front() - 'x'));
    if (given.word("thickness") == "true")
        table.details[distribution_detail] = std::make_shared<Table>(distribution_table(phases, grid));
    if (given.word("skeleton") == "true")
        table.details[branches_detail] = std::make_shared<Table>(branch_table(phases, grid));
    return table;
}

void add_measures(PhaseMeter& meter, const Invocation& given, Warnings& warnings) {
    const auto wants = [&](const char* measure) { return given.word(measure) == "true"; };
    if (wants("topology")) meter.add_topology(warnings);
    if (wants("thickness")) meter.add_thickness();
    if (wants("anisotropy")) meter.add_anisotropy();
    if (wants("tortuosity")) meter.add_tortuosity(warnings);
    if (wants("skeleton")) meter.add_skeleton();
    meter.release();
}

void measure_phases(Sweep& sweep, const Invocation& given) {
    const std::vector<std::uint32_t> labels = phases_in(sweep.input);
    std::vector<PhaseMeter> phases;
    for (std::size_t i = 0; i < labels.size(); ++i) {
        sweep.device.progress().share(i, labels.size()).advance(0);
        const Device::Watch watch(sweep.device, {.should_stop = sweep.device.progress().should_stop});
        PhaseMeter meter({sweep.input, labels[i]});
        if (meter.counts().sample_voxels() == 0) throw Error("the sample is empty");
        // A mask has both its phases in every scan.
        if (meter.counts().voxels() == 0 && sweep.input.header.kind != Kind::mask) continue;
        add_measures(meter, given, sweep.warnings);
        phases.push_back(std::move(meter));
    }
    sweep.result = Object::of(table_of_phases(phases, sweep.input.header.grid, given));
}

Plan plan_morphometry(const Invocation& given, const Header& input) {
    const auto wants = [&](const char* measure) { return given.word(measure) == "true"; };
    const Index3& size = input.grid.size;
    Plan plan = plan_for_phases(input);
    if (!input.grid.physical) plan.warnings.emplace_back("the volume has no spacing, so lengths are in voxels");
    plan.scratch_bytes = [](const Device&, const Index3& own) { return PhaseCounts::scratch_bytes(own); };
    plan.resources = {.overlap = 1, .passes = 4, .bytes_per_voxel = 1};
    if (wants("topology") || wants("thickness") || wants("tortuosity") || wants("skeleton")) {
        plan.scratch_bytes = [](const Device& device, const Index3& own) {
            return thickness_scratch_bytes(device, own) + 5 * block_bytes(VoxelType::uint8, own);
        };
        plan.resources = {.overlap = 1, .passes = 32, .bytes_per_voxel = 14};
    }
    if (wants("skeleton")) plan.resources.whole_bytes = Skeleton::bytes(size);
    if (wants("tortuosity"))
        plan.resources.whole_bytes = Diffusion::bytes(region_size(input)) + 2 * block_bytes(VoxelType::uint8, size);
    plan.sweep = [given](Sweep& sweep) { measure_phases(sweep, given); };
    return plan;
}

Parameter measure_parameter(const char* name, const char* help) {
    return {name, help, ChoiceType{{"true", "false"}, "false"}};
}

}  // namespace

const Step morphometry_step{
    .name = "morphometry",
    .title = "Morphometry",
    .group = "Results",
    .summary = "Make a table of the volume fraction, surface and structure of each phase within the sample",
    .keywords =
        "porosity, BV/TV, bone, Conn.D, connectivity, Euler number, anisotropy, tortuosity, pore size, fibres, "
        "vessels, branches, specific surface",
    .on_masks = {Effect::accepts},
    .on_labels = {Effect::accepts},
    .parameters = {measure_parameter("topology",
                                     "Add the Euler number, the connectivity density, and closed and through pores"),
                   measure_parameter("thickness", "Add the local thickness, as for Tb.Th, Tb.Sp and pore size"),
                   measure_parameter("anisotropy", "Add the degree of anisotropy and the main direction"),
                   measure_parameter("tortuosity", "Add the tortuosity factor of diffusion along each axis"),
                   measure_parameter("skeleton", "Add the branches, junctions and length of the skeleton"),
                   {"axis", "The axis of the profile", ChoiceType{{"x", "y", "z"}, "z"}, "Profile along"}},
    .plan = plan_morphometry,
    .gives = DataType::table,
    .input_use = InputUse::phases,
};

}  // namespace voxwright
