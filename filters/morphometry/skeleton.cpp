#include "filters/morphometry/skeleton.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/compute/reduce.hpp"
#include "filters/segmentation/distance_map.hpp"
#include "filters/segmentation/masks.hpp"
#include "filters/volume/arithmetic.hpp"

namespace voxwright {

namespace {

Program skeleton_program() {
    return {{"segmentation/bits.cl", "morphometry/skeleton.cl"}};
}

Plan plan_skeleton(const Invocation& given, const Header& input) {
    Plan plan = plan_for_phases(input);
    plan.output = as_mask(input);
    const bool tells_parts = given.word("parts") == "true";
    if (tells_parts) {
        plan.output.kind = Kind::labels;
        plan.output.quantity = "skeleton";
        plan.output.names = {{1, "Branch", {0.98F, 0.8F, 0.3F}},
                             {2, "Junction", {0.94F, 0.3F, 0.25F}},
                             {3, "End", {0.3F, 0.55F, 0.95F}}};
    }
    plan.in_place = true;
    plan.scratch_bytes = [](const Device& device, const Index3& size) {
        return Phase::distances_bytes(device, size) + range_scratch_bytes(device, size) + Skeleton::bytes(size);
    };
    plan.resources = {.passes = 8,
                      .bytes_per_voxel = 9,
                      .slab_bytes_per_voxel = distance_slab_bytes,
                      .cuts_rows = true,
                      .whole_bytes = Skeleton::bytes(input.grid.size)};
    const double margin = glm::compMax(given.voxels("prune", input.grid));
    plan.sweep = [=, label = given.level("label")](Sweep& sweep) {
        Skeleton(Phase::of(sweep.input, label), margin).write(sweep.output, tells_parts);
    };
    return plan;
}

}  // namespace

Skeleton::Layout::Layout(const Index3& size)
    : words(narrow(divide_up(size[0], 32))),
      y(narrow(size[1])),
      z(narrow(size[2])),
      slice(narrow(round_up(words * size[1], 16))) {}

std::int64_t Skeleton::bytes(const Index3& size) {
    return 3 * round_up(4 * size[2] * Layout(size).slice, 256) + block_bytes(VoxelType::uint8, size) + 512;
}

Skeleton::Skeleton(const Phase& phase, double margin) : device_(phase.labels.device()), layout_(phase.labels.size()) {
    const Vector3& spacing = phase.labels.header.grid.spacing;
    const double voxel = glm::compMin(spacing);
    const double step = gather_depths(phase);
    if (depths_.rows() == 0) return;
    count_ = std::int64_t{layout_.slice} * layout_.z;
    for (Buffer* plane : {&bits_, &candidates_, &anchors_}) *plane = device_.allocate_cleared(4 * count_);
    launch("pack", {depths_.buffer, depths_.shape(), layout_, bits_});

    launch("anchor_curves", {bits_, layout_, anchors_});
    const std::int32_t layer = step < voxel ? 2 : 1;
    for (std::int32_t depth = layer; depth < deepest_ + layer; depth += layer) thin_once(Kept::isthmuses, depth);

    thin(Kept::isthmuses);
    device_.clear(anchors_, 4 * count_);
    thin(Kept::ends);
    // Pruning a fork may leave its stem as a spur.
    for (int round = 0; round < 2 && margin > 0; ++round) {
        launch("mark_spurs", {bits_, depths_.buffer, depths_.shape(), layout_, glm::vec4(spacing / voxel, margin),
                              static_cast<float>(step / voxel), anchors_});
        launch("remove_marked", {bits_, layout_, anchors_});
        thin(Kept::ends);
    }
}

double Skeleton::gather_depths(const Phase& phase) {
    const Slabs depths = phase.labels.make(VoxelType::uint8);
    double step = glm::compMin(phase.labels.header.grid.spacing) / 2;
    {
        const Slabs distances = phase.distances();
        const double largest = finite_range(distances).high;
        step = std::max(step, largest / 250);
        deepest_ = narrow(std::llround(largest / step) + 1);
        // Rounding up keeps the outermost voxels in the phase.
        distances.transform(depths, {}, [&](const Slab&, const Block& own, const Block& output) {
            convert_block(device_, own, output, {0, 1, step, 0.49});
        });
    }
    depths_ = depths.gather();
    return step;
}

void Skeleton::launch(const char* kernel, KernelArguments arguments) const {
    device_.launch_each(skeleton_program(), kernel, count_, arguments);
}

bool Skeleton::thin_once(Kept kept, std::int32_t depth) {
    const std::int64_t items = layout_.words * divide_up(layout_.y, 2) * divide_up(layout_.z, 2);
    const Buffer changed = device_.allocate_cleared(4);
    for (std::int32_t face = 0; face < 6; ++face) {
        launch("find_candidates",
               {bits_, depths_.buffer, depths_.shape(), layout_, face, kept, depth, anchors_, candidates_});
        for (std::int32_t subfield = 0; subfield < 8; ++subfield) {
            device_.launch_each(skeleton_program(), "delete_subfield", items,
                                {bits_, layout_, items, subfield, kept, candidates_, changed});
        }
    }
    return device_.download<std::uint32_t>(changed, 1).front() != 0;
}

void Skeleton::thin(Kept kept) {
    for (bool has_changed = true; has_changed;) has_changed = thin_once(kept, UINT8_MAX);
}

void Skeleton::write(const Slabs& output, bool tells_parts) const {
    for (const Slab& slab : output.slabs()) {
        const Block block = output.blank({{0, 0, slab.first}, {output.size()[0], output.size()[1], slab.count}});
        const std::int64_t vectors = block.padded_voxels() / 16;
        device_.launch_each(
            skeleton_program(), "unpack", vectors,
            {bits_, layout_, block.shape(), narrow(slab.first), vectors, tells_parts ? 1 : 0, block.buffer});
        output.put(block, slab);
    }
}

std::vector<Index3> Skeleton::voxels() const {
    std::vector<Index3> found;
    if (count_ == 0) return found;
    const std::vector<std::uint32_t> words = device_.download<std::uint32_t>(bits_, count_);
    for (std::int64_t i = 0; i < count_; ++i) {
        for (std::uint32_t left = words[i]; left != 0; left &= left - 1) {
            const std::int64_t in_slice = i % layout_.slice;
            found.push_back(
                {in_slice % layout_.words * 32 + std::countr_zero(left), in_slice / layout_.words, i / layout_.slice});
        }
    }
    return found;
}

extern const Step skeleton_step{
    .name = "skeleton",
    .title = "Skeleton",
    .group = "Structure",
    .summary = "Thin a phase to curves that are one voxel wide, and keep its topology",
    .keywords = "centre line, centreline, center line, centerline, medial axis, skeletonise, skeletonize, thinning",
    .on_masks = {Effect::gives_mask},
    .on_labels = {Effect::gives_mask, "Unless one is named, all labels are treated as one mask"},
    .parameters = {{"label", "The phase, such as 0 for the pores; by default, all but 0",
                    CountType{.most = UINT32_MAX}},
                   {"prune",
                    "Drop end branches that reach less than this beyond the surface at their junction; 0 keeps all",
                    LengthType{.initial = Skeleton::usual_margin, .largest = 1000, .notch = 0.5}},
                   {"parts", "Whether to give labels: 1 for branches, 2 for junctions and 3 for ends",
                    ChoiceType{{"true", "false"}, "false"}, "Mark junctions and ends"}},
    .plan = plan_skeleton,
    .input_use = InputUse::phases,
};

}  // namespace voxwright
