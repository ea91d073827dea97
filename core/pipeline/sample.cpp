#include "core/pipeline/sample.hpp"

#include <stdexcept>

#include <glm/gtx/transform.hpp>

#include "core/compute/map.hpp"
#include "core/compute/reduce.hpp"
#include "core/compute/region_rows.hpp"
#include "core/pipeline/mapping.hpp"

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
    const Mapping to_centred = Mapping::of(glm::translate(shift - (bound.size - 1.0) / 2.0) * bound.to_box);
    // Blending begins just past the centres of the outermost voxels.
    const float rim = bound.shape == SampleBound::Shape::blended_scan ? 0.49F : 0;
    device.launch_each(Program{{"common/sample.cl", "common/mapping.cl", "common/sample_bound.cl"}}, "mark_beyond",
                       flags.padded_voxels(),
                       {flags.buffer, flags.shape(), flags.padded_voxels(), as_int4(flags.box.origin), to_centred,
                        glm::vec4(bound.size / 2.0, 0), bound.shape == SampleBound::Shape::cylinder ? 1 : 0, rim});
}

void mark_padding(Device& device, const FieldOfView& field, const Vector3& rim, const Block& flags) {
    std::vector<std::int32_t> hull_of(field.size[2]);
    std::vector<std::array<std::int32_t, 2>> rows;
    for (std::int32_t index = 0; const SliceHull& hull : *field.hulls) {
        std::fill(hull_of.begin() + hull.first_slice, hull_of.end(), index++);
        std::ranges::copy(hull.rows(field.size[1]), std::back_inserter(rows));
    }
    device.launch_each(
        Program{{"common/sample.cl", "common/mapping.cl", "common/field_of_view.cl"}}, "mark_padding",
        flags.padded_voxels(),
        {flags.buffer, flags.shape(), flags.padded_voxels(), as_int4(flags.box.origin), Mapping::of(field.to_scan),
         as_int4(field.size), device.upload(hull_of), device.upload(rows), glm::ivec4(glm::ceil(rim), 0)});
}

Slabs with_changed_flags(Slabs volume, const std::function<void(const Block& input, const Block& output)>& change) {
    const std::optional<Slabs> flags = volume.sample();
    if (!flags) throw std::logic_error("A volume with a field of view always has flags.");
    const Slabs changed = flags->make(flags->header);
    flags->transform(changed, {}, [&](const Slab&, const Block& input, const Block& output) { change(input, output); });
    volume.set_sample(changed);
    return volume;
}

Plan plan_joining(const Header& volume, const std::string& file, std::int32_t flags) {
    return {.output = volume, .halo = Index3{}, .in_place = true, .run = [file, flags](Run& run) {
                join_voxels(run.device, {{"common/sample.cl", file}}, run.input, *run.other, run.output, flags);
            }};
}

}  // namespace

Plan plan_sample(const Header& volume, const SampleLimits& limits) {
    const std::optional<ValueRange> padding = limits.portable().padding;
    const ValueRange values = padding.value_or(ValueRange{1, 0});
    // Until it is blended, the value finds all padding by itself.
    const std::optional<FieldOfView> field = padding && !limits.has_blended_rim() ? std::nullopt : limits.field_of_view;
    Plan plan{.output = volume, .halo = Index3{}};
    // As labels, the flags take the nearest voxel when they are resampled.
    plan.output.type = VoxelType::uint8;
    plan.output.kind = Kind::labels;
    plan.output.region.reset();
    if (field) plan.scratch_bytes = [bytes = field->table_bytes()](const Device&, const Index3&) { return bytes; };
    plan.run = [field, ends = std::array{static_cast<float>(values.low), static_cast<float>(values.high)},
                bounds = limits.bounds](Run& run) {
        map_voxels(run.device, {{"common/sample.cl", "common/sample_of_scan.cl"}}, run.input, run.output, ends);
        if (field) mark_padding(run.device, *field, {}, run.output);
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

Slabs without_blended_rim(const Slabs& volume) {
    if (!volume.header.sample.field_of_view) return volume;
    const FieldOfView& field = *volume.header.sample.field_of_view;
    return with_changed_flags(volume, [&](const Block& input, const Block& output) {
        volume.device().copy(input.buffer, output.buffer, input.padded_voxels());
        mark_padding(volume.device(), field, field.rim, output);
    });
}

Slabs with_padding_as_sample(const Slabs& volume) {
    return with_changed_flags(volume, [&](const Block& input, const Block& output) {
        map_voxels(volume.device(), {{"common/sample_toggled.cl"}}, input, output, SampleFlags::not_padding);
    });
}

std::string describe_sample(const Header& header) {
    const SampleLimits& limits = header.sample;
    const bool has_region = header.region || limits.has_former_region();
    std::string text = has_region ? "region" : "volume";
    if (limits.is_masked) text = has_region ? "region within the mask" : "mask";
    if (!limits.padding && limits.field_of_view && limits.field_of_view->encloses_padding)
        return text + " within the field of view";
    return limits.has_padding() ? text + " without padding" : text;
}

}  // namespace voxwright
