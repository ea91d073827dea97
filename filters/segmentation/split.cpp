#include <algorithm>

#include "core/error.hpp"
#include "filters/segmentation/basin_merge.hpp"
#include "filters/segmentation/distance_map.hpp"
#include "filters/segmentation/label_index.hpp"
#include "filters/segmentation/masks.hpp"
#include "filters/segmentation/seams.hpp"

namespace voxwright {

namespace {

void split_particles(Sweep& sweep, float depth, const std::optional<Vector3>& seam_scale) {
    // Without a scan, the second input is the mask itself.
    const bool has_seams = seam_scale && sweep.other->header.kind == Kind::intensity;
    // A seam must not be deep enough to be a particle.
    const double voxel = glm::compMin(sweep.input.header.grid.spacing);
    const auto rim = static_cast<float>(has_seams ? std::clamp(0.9 * depth, 1e-3 * voxel, 0.5 * voxel) : 0);
    const Slabs distances = [&] {
        const Device::Watch watch(sweep.device, sweep.device.progress().part(0, 0.4));
        if (has_seams && seam_scale) return distances_between_seams(sweep.input, *sweep.other, *seam_scale, rim);
        Slabs plain = sweep.input.make(VoxelType::float32);
        map_distances(sweep.input, plain);
        return plain;
    }();
    sweep.findings["particles"] = {static_cast<double>(label_merged_basins(distances, depth, rim, sweep.output))};
}

std::int64_t split_scratch_bytes(const Device& device, const Index3& size) {
    return block_bytes(VoxelType::float32, size) + distance_scratch_bytes(device, size) +
           LabelIndex::scratch_bytes(size);
}

bool uses_seams(const Invocation& given) {
    return given.find<Length>("seams") != nullptr;
}

Plan plan_split(const Invocation& given, const Header& input) {
    const Vector3& spacing = input.grid.spacing;
    const Vector3 voxels = given.voxels("depth", input.grid);
    // For anisotropic voxels, the length of a voxel is the side of a cube with the same volume.
    const double depth = std::cbrt(voxels[0] * spacing[0] * voxels[1] * spacing[1] * voxels[2] * spacing[2]);
    if (!given.find<Length>("depth")->is_uniform()) throw UsageError("depth must be one length, not one for each axis");
    const std::optional<Vector3> seam_scale =
        uses_seams(given) ? std::optional(given.voxels("seams", input.grid)) : std::nullopt;
    Plan plan{.output = as_labels(input),
              .in_place = true,
              .keeps_fraction = true,
              .scratch_bytes = split_scratch_bytes,
              // The tolerance keeps a peak of exactly this height, however the distances are rounded.
              .sweep = [least = static_cast<float>(depth * (1 - 1e-4)),
                        seam_scale](Sweep& sweep) { split_particles(sweep, least, seam_scale); },
              .resources = {.overlap = 1,
                            .passes = 6,
                            .bytes_per_voxel = 12,
                            .slab_bytes_per_voxel = distance_slab_bytes,
                            .cuts_rows = true},
              .stays_in_region = true,
              .expects_mask = true};
    if (seam_scale) add_seams_to(plan, *seam_scale);
    plan.meet_other = [](const Header& values, Header&) {
        if (values.kind != Kind::intensity)
            throw Error("seams lie in grey values, but intensity= names a mask or labels");
    };
    return plan;
}

}  // namespace

extern const Step split_step{
    .name = "split",
    .title = "Split particles",
    .group = "Segmentation",
    .summary = "Distance-transform watershed: label particles, and separate those that touch at their necks",
    .keywords = "grains, separate, touching, seams",
    .on_masks = {Effect::gives_labels},
    .on_labels = {Effect::gives_labels, "All labels are treated as one mask, and are renumbered"},
    .parameters =
        {{"depth",
          "How much farther from the background a particle's centre must be than its neck, for it to be split off",
          LengthType{.largest = 1000, .usual = 8, .notch = 0.1}},
         {"seams", "Also cut along the faint seams that the grey values show at this scale; 1 suits a sharp scan",
          LengthType{.initial = {}, .largest = 8}, "Seam scale"},
         {.name = "intensity",
          .help = "The values in which to look for seams; by default, the scan as it was read",
          .type = NameType{.or_file = true},
          .supplied_by = scan_input}},
    .plan = plan_split,
    .uses_intensities = uses_seams,
};

}  // namespace voxwright
