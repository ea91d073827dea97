#include "core/pipeline/sample.hpp"

#include "core/compute/map.hpp"
#include "core/compute/reduce.hpp"
#include "core/compute/region_rows.hpp"

namespace voxwright {

namespace {

void fill_outside_region(Device& device, const Header& header, const Block& input, const Block& output, double fill) {
    const Buffer region = RegionRows(header, input.box).upload(device);
    const std::int64_t lanes = lanes_for(device, input.type);
    const std::int64_t vectors = input.padded_voxels() / lanes;
    with_type(input.type, [&]<typename T>(T) {
        device.launch_each(
            Program{{"common/region_rows.cl", "common/region.cl"}}.define("INPUT", input.type).define("LANES", lanes),
            "fill_outside", vectors,
            {input.buffer, output.buffer, input.shape(), vectors, region, static_cast<T>(fill)});
    });
}

void mark_beyond(Device& device, const SampleBound& bound, const Block& flags) {
    // Halfway between two voxels of a scan, the nearest is the higher one. A region includes its edges.
    const double shift = bound.is_region() ? 0 : 1e-3;
    const glm::dmat4& map = bound.to_box;
    const std::array<glm::vec3, 5> centred{Vector3(map[3]) - (bound.size - 1.0) / 2.0 + shift, map[0], map[1], map[2],
                                           bound.size / 2.0};
    // Blending begins just past the centres of the outermost voxels.
    const float rim = bound.shape == SampleBound::Shape::blended_scan ? 0.49F : 0;
    const Index3& first = flags.box.origin;
    device.launch_each(Program{{"common/sample.cl", "common/mapping.cl", "common/sample_bound.cl"}}, "mark_beyond",
                       flags.padded_voxels(),
                       {flags.buffer, flags.shape(), flags.padded_voxels(), narrow(first[0]), narrow(first[1]),
                        narrow(first[2]), centred, bound.shape == SampleBound::Shape::cylinder ? 1 : 0, rim});
}

Plan plan_joining(const Header& volume, const std::string& file, std::int32_t flags) {
    return {.output = volume, .halo = Index3{}, .in_place = true, .run = [file, flags](Run& run) {
                join_voxels(run.device, {{"common/sample.cl", file}}, run.input, *run.other, run.output, flags);
            }};
}

}  // namespace

Plan plan_sample(const Header& volume, const SampleLimits& limits) {
    const ValueRange values = limits.padding.value_or(ValueRange{1, 0});
    Plan plan{.output = volume, .halo = Index3{}};
    // As labels, the flags take the nearest voxel when they are resampled.
    plan.output.type = VoxelType::uint8;
    plan.output.kind = Kind::labels;
    plan.output.region.reset();
    plan.run = [ends = std::array{static_cast<float>(values.low), static_cast<float>(values.high)},
                bounds = limits.bounds](Run& run) {
        map_voxels(run.device, {{"common/sample.cl", "common/sample_of_scan.cl"}}, run.input, run.output, ends);
        for (const SampleBound& bound : bounds) mark_beyond(run.device, bound, run.output);
    };
    return plan;
}

Plan plan_narrowing(const Header& flags, std::int32_t cleared) {
    return plan_joining(flags, "common/sample_narrowed.cl", ~cleared);
}

Plan plan_confinement(const Header& volume, Confinement confinement) {
    return plan_joining(volume, "common/sample_confined.cl",
                        (confinement != Confinement::to_unpadded ? SampleFlags::not_masked : 0) |
                            (confinement != Confinement::to_mask ? SampleFlags::not_padding : 0));
}

Plan plan_region_fill(const Header& volume) {
    Plan plan{.output = volume, .in_place = true, .scratch_bytes = [](const Device& device, const Index3& size) {
                  return range_scratch_bytes(device, size) + RegionRows::bytes(size);
              }};
    if (volume.kind != Kind::intensity) {
        plan.halo = Index3{};
        plan.run = [volume](Run& run) { fill_outside_region(run.device, volume, run.input, run.output, 0); };
        return plan;
    }
    plan.sweep = [](Sweep& sweep) {
        const double lowest = finite_range(sweep.input).low;
        sweep.input.transform(sweep.output, {}, [&](const Slab&, const Block& input, const Block& output) {
            fill_outside_region(sweep.device, sweep.output.header, input, output, lowest);
        });
    };
    return plan;
}

void clear_outside_sample(Device& device, const Header& header, const Block* flags, const Block& block) {
    if (header.region) fill_outside_region(device, header, block, block, 0);
    if (flags == nullptr) return;
    Run run{device, block, block, flags};
    plan_confinement(header, Confinement::to_sample).run(run);
}

std::string describe_sample(const Header& header) {
    const bool has_region = header.region || header.sample.has_former_region();
    std::string text = has_region ? "region" : "volume";
    if (header.sample.is_masked) text = has_region ? "region within the mask" : "mask";
    return header.sample.has_padding() ? text + " without padding" : text;
}

}  // namespace voxwright
