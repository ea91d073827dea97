#include "core/pipeline/slab_storage.hpp"

#include <algorithm>

#include "core/pipeline/volume_loading.hpp"

namespace voxwright {
namespace {

Header cut_to(Header header, std::int64_t depth) {
    header.grid.size[2] = depth;
    return header;
}

}  // namespace

/// Local steps in a row.
struct SlabStorage::Pass {
    Slabs input;
    std::vector<HeldVolume*> steps;
    /// The second input, in at most one of the steps.
    const Slabs* other = nullptr;
    std::int64_t overlap = 0;

    /// Beside the slab in work, the next one is being read and the last one written.
    [[nodiscard]] std::int64_t bytes(std::int64_t depth) const {
        std::int64_t most = 0;
        for (const HeldVolume* volume : steps) {
            Plan plan = volume->plan;
            plan.output = cut_to(plan.output, depth);
            most = std::max(most, memory_needed(input.device(), cut_to(volume->input->header, depth), plan, true));
        }
        const Header& output = steps.empty() ? input.header : steps.back()->header;
        return most + 2 * device_bytes(cut_to(input.header, depth)) + device_bytes(cut_to(output, depth)) +
               (other != nullptr ? 2 * device_bytes(cut_to(other->header, depth)) : 0);
    }
};

Held SlabStorage::read(const VolumeSource& source, const Header& header) {
    return std::make_shared<HeldVolume>(HeldVolume{header, Slabs(device_, header, spread_, store_of(source.reader))});
}

std::shared_ptr<void> SlabStorage::claim(std::int64_t bytes) {
    most_disk_ = std::max(most_disk_, disk_ += bytes);
    return {nullptr, [this, bytes](void*) { disk_ -= bytes; }};
}

Slabs SlabStorage::input_for(const Plan& plan, const Operands& operands, bool gives_volume) {
    const Index3& size = operands.input->header.grid.size;
    const ResourceEstimate& resources = plan.resources;
    check_room_for_whole(plan, operands.input->header, spread_->budget);
    std::vector<Held> inputs{operands.input, operands.other, operands.sample};
    for (const Operands::Further& own : operands.further) inputs.insert(inputs.end(), {own.volume, own.sample});
    std::erase(inputs, nullptr);
    const auto output_bytes = [&](std::int64_t depth) {
        return gives_volume ? device_bytes(cut_to(plan.output, divide_up(depth * plan.output.grid.size[2], size[2])))
                            : 0;
    };
    const auto bytes = [&](std::int64_t depth) {
        std::int64_t slabs = 0;
        for (const Held& held : inputs) slabs += device_bytes(cut_to(held->header, depth));
        const std::int64_t scratch = plan.scratch_bytes ? plan.scratch_bytes(device_, {size[0], size[1], depth}) : 0;
        // Twice the scratch leaves room for the tables that grow with the labels.
        if (!resources.works_in_tiles) return 3 * (slabs + output_bytes(depth)) + 2 * scratch;
        return 2 * slabs + 3 * output_bytes(depth < size[2] ? depth - 2 * resources.overlap : depth) + scratch;
    };
    const auto width_of = [](const Held& held) -> std::int64_t { return bytes_per_voxel(held->header.type); };
    const std::int64_t widest =
        resources.works_in_tiles ? width_of(std::ranges::max(inputs, {}, width_of)) : Slabs::usually_widest;
    Slabs input = voxels_of(*operands.input).fitted(bytes, resources.overlap, widest);
    if (operands.sample) input.set_sample(voxels_of(*operands.sample));
    input.global_statistics = operands.global_statistics;

    passes_ += resources.passes;
    // This throws if the thinnest slabs that the step will cut for itself do not fit.
    Header cut = input.header;
    if (resources.cuts_rows) std::swap(cut.grid.size[1], cut.grid.size[2]);
    if (resources.slab_bytes_per_voxel > 0)
        static_cast<void>(
            input.make(cut).fitted(resources.slab_bytes_per_voxel, resources.cuts_rows ? 0 : resources.overlap));
    return input;
}

Held SlabStorage::run(const Plan& plan, Operands operands, bool /*is_step*/, StepReport& report) {
    report = {0, plan.findings, plan.warnings};
    if (!plan.sweep) {
        return std::make_shared<HeldVolume>(HeldVolume{
            .header = plan.output, .plan = plan, .input = operands.input, .other = operands.other, .report = &report});
    }
    const Slabs input = input_for(plan, operands, true);
    const Slabs second = operands.other ? input.cut_alike(voxels_of(*operands.other)) : input;
    const std::vector<Slabs> further = further_of(operands);
    Slabs output = input.make(plan.output);
    const auto own_volumes = claim(plan.resources.bytes_per_voxel * voxel_count(input.size()));
    if (!is_dry_run_) report = sweep_step(plan, input, output, &second, further);
    // Without its sample, which is a node of its own.
    return std::make_shared<HeldVolume>(
        HeldVolume{output.header, output.cut_alike(output), claim(plan.output.bytes())});
}

StepReport SlabStorage::inspect(const Plan& plan, const Operands& operands, bool /*is_step*/) {
    const Slabs input = input_for(plan, operands, false);
    const Slabs second = operands.other ? input.cut_alike(voxels_of(*operands.other)) : input;
    const auto own_volumes = claim(plan.resources.bytes_per_voxel * voxel_count(input.size()));
    const std::vector<Slabs> further = further_of(operands);
    Slabs output = input;
    return is_dry_run_ ? StepReport{.result = plan.stand_in}
                       : sweep_step(plan, input, output, operands.other ? &second : nullptr, further);
}

void SlabStorage::write(HeldVolume& volume, Writer* writer, bool has_one_writer) {
    if (!has_one_writer) {
        return compute(volume,
                       std::make_shared<SliceStore>(volume.header, nullptr,
                                                    [=](std::span<const std::byte> slices) { writer->write(slices); }));
    }
    const Slabs& voxels = voxels_of(volume);
    if (!is_dry_run_) hand_to_first(voxels, writer, spread_->progress);
}

// NOLINTBEGIN(misc-no-recursion): as deep as the recipe is long
const Slabs& SlabStorage::voxels_of(HeldVolume& volume) {
    if (volume.stored) return *volume.stored;
    const auto file = std::make_shared<SliceStore>(volume.header, spread_->scratch_folder);
    volume.claim = claim(volume.header.bytes());
    compute(volume, file);
    volume.input = volume.other = nullptr;
    return volume.stored.emplace(device_, volume.header, spread_, file);
}

SlabStorage::Pass SlabStorage::pass_to(HeldVolume& volume) {
    std::vector<HeldVolume*> steps;
    const Slabs* other = nullptr;
    std::int64_t overlap = 0;
    HeldVolume* start = &volume;
    for (; !start->stored && (!start->other || other == nullptr); start = start->input.get()) {
        steps.insert(steps.begin(), start);
        overlap += start->plan.halo.value_or(Index3{})[2];
        if (start->other) other = &voxels_of(*start->other);
    }
    // The second input may itself be one of these steps, which is then stored.
    if (std::ranges::any_of(steps, [](const HeldVolume* step) { return step->stored.has_value(); }))
        return pass_to(volume);
    Pass pass{voxels_of(*start), steps, other, overlap};
    const std::int64_t depth = std::ranges::min(spread_->ranks->share(
        std::vector{pass.input.depth_for([&](std::int64_t held) { return pass.bytes(held); }, overlap)}));
    const bool is_worthwhile =
        depth > 0 && depth >= std::min({overlap, pass.input.slices_of(0).count, spread_->most_depth}) / 2;
    if (is_worthwhile || steps.size() < 2) return pass;
    // Their overlaps add up to more than the slabs can spare.
    voxels_of(*steps[steps.size() / 2 - 1]);
    return pass_to(volume);
}

void SlabStorage::compute(HeldVolume& volume, const std::shared_ptr<SliceStore>& target) {
    const Pass pass = pass_to(volume);
    const Slabs input = pass.input.fitted([&](std::int64_t held) { return pass.bytes(held); }, pass.overlap);
    const Slabs output = input.like(volume.header, target);
    ++passes_;
    if (is_dry_run_) return;
    input.visit_with(pass.other != nullptr ? *pass.other : input, {pass.overlap, pass.overlap},
                     [&](const Slab& slab, const Block& block, const Block& other) {
                         DeviceVolume part{input.header, block};
                         for (const HeldVolume* step : pass.steps) {
                             StepResult result = run_step(device_, step->plan, std::move(part), &other);
                             step->report->milliseconds += result.report.milliseconds;
                             part = std::move(result.volume);
                         }
                         output.put(part.block, slab);
                     });
    target->finish_writing();
}
// NOLINTEND(misc-no-recursion)

}  // namespace voxwright
