#include <algorithm>

#include "filters/convolution/shading_field.hpp"
#include "filters/plans.hpp"

namespace voxwright {

namespace {

/// The corrections with a value for every voxel along x, so that the kernel loads whole vectors.
std::vector<float> in_whole_rows(const ShadingField& field) {
    const std::int64_t pitch = round_up(field.size[0], 16);
    std::vector<float> rows(pitch * field.nodes[1] * field.nodes[2]);
    for (std::int64_t x = 0; x < field.size[0]; ++x) {
        const auto [node, share] = field.place_of(0, x);
        for (std::int64_t row = 0; row < field.nodes[1] * field.nodes[2]; ++row) {
            const double* own = &field.corrections[row * field.nodes[0]];
            rows[row * pitch + x] =
                static_cast<float>(glm::mix(own[node], own[std::min(node + 1, field.nodes[0] - 1)], share));
        }
    }
    return rows;
}

void flatten_volume(Sweep& sweep, ShadingField field) {
    const Lattice lattice = Lattice::of(field.size, field.voxels_needed());
    field.fit(lattice, lattice.values_in(sweep.input));
    Device& device = sweep.device;
    const Buffer rows = device.upload(in_whole_rows(field));
    const std::int64_t lanes = lanes_for(device, VoxelType::float32);
    sweep.input.transform(sweep.output, {}, [&](const Slab& slab, const Block& input, const Block& output) {
        const std::int64_t vectors = input.padded_voxels() / lanes;
        device.launch_each(Program{{"convolution/flatten.cl"}}.define("OUTPUT", input.type).define("LANES", lanes),
                           "correct", vectors,
                           {input.buffer, input.shape(), narrow(slab.first), vectors, rows, as_int4(field.nodes),
                            glm::vec4(field.nodes_per_voxel(), field.zero), field.divides ? 1 : 0, output.buffer});
    });
}

Plan plan_flatten(const Invocation& given, const Header& input) {
    const Grid& grid = input.grid;
    const Vector3 sigma = given.find<Length>("sigma") != nullptr
                              ? given.voxels("sigma", grid)
                              : glm::compMax(centre_of(grid.size) * grid.spacing) / 5 / grid.spacing;
    const ShadingField field(grid.size, sigma, given.word("op") == "divide");
    Plan plan{.output = input, .in_place = true, .uses_global_statistics = true};
    plan.output.kind = Kind::intensity;
    if (field.sigma != sigma) {
        plan.warnings.emplace_back(
            fmt::format("sigma was raised to {:.3g} voxels, the least for a volume of this size", field.sigma.x));
    }
    plan.scratch_bytes = [field](const Device&, const Index3& size) {
        return std::max(Lattice::scratch_bytes(size, field.voxels_needed()),
                        round_up(block_bytes(VoxelType::float32, {size[0], field.nodes[1], field.nodes[2]}), 256));
    };
    plan.sweep = [field](Sweep& sweep) { flatten_volume(sweep, field); };
    return plan;
}

}  // namespace

extern const Step flatten_step{
    .name = "flatten",
    .title = "Flatten shading",
    .group = "Convolution",
    .summary = "Remove shading and cupping within the sample, so that a material has the same value everywhere",
    .keywords = "background, beam hardening, bias field, illumination, inhomogeneity, flat-field",
    .on_masks = {Effect::gives_intensities},
    .on_labels = {Effect::refuses},
    .parameters = {{"sigma", "The scale of the shading; by default, a fifth of the longest side",
                    LengthType{.initial = {}, .largest = 100000}},
                   {"op", "Whether the shading is a factor, or a background that was added",
                    ChoiceType{{"divide", "subtract"}, "divide"}, "Operation"}},
    .plan = plan_flatten,
};

}  // namespace voxwright
