#include <algorithm>
#include <cmath>

#include "core/compute/gaussian_taps.hpp"
#include "core/compute/lattice.hpp"
#include "core/compute/reduce.hpp"
#include "filters/plans.hpp"

namespace voxwright {

namespace {

constexpr std::int64_t voxels_for_median = 1 << 15;

struct Frangi {
    std::vector<Vector3> sigmas;
    /// 1 for bright tubes, and -1 for dark ones.
    double sign = 1;
    bool is_flat = false;

    void apply(const Run& run, double contrast) const {
        const std::int64_t lanes = lanes_for(run.device, VoxelType::float32);
        const Program program = Program{{"common/shifts.cl", "common/hessian.cl", "convolution/power_of_two.cl",
                                         "convolution/vesselness.cl"}}
                                    .define("LANES", lanes);
        const Block smooth = allocate_block(run.device, VoxelType::float32, run.input.box);
        const std::int64_t vectors = smooth.padded_voxels() / lanes;
        for (const Vector3& sigma : sigmas) {
            SeparableFilter::weighted_sum(gaussian_taps(sigma)).apply(run.device, run.input, smooth);
            run.device.launch_each(program, "keep_best_scale", vectors,
                                   {smooth.buffer, smooth.shape(), vectors, glm::vec4(sigma, sign / contrast),
                                    is_flat ? 1 : 0, &sigma == sigmas.data() ? 1 : 0, run.output.buffer});
        }
    }

    [[nodiscard]] Plan plan(const Header& input, double contrast) const {
        std::vector<SeparableFilter> filters;
        filters.reserve(sigmas.size());
        for (const Vector3& sigma : sigmas) filters.push_back(SeparableFilter::weighted_sum(gaussian_taps(sigma)));
        Plan plan = plan_accumulated(input, filters, "vesselness", false);
        const Index3 halo = plan.halo.value_or(Index3{});
        plan.halo = {halo[0] + 1, halo[1] + 1, halo[2] + 1};
        plan.scratch_bytes = [filters, type = input.type](const Device& device, const Index3& size) {
            std::int64_t most = 0;
            for (const SeparableFilter& filter : filters)
                most = std::max(most, filter.scratch_bytes(device, type, size, false));
            return most + round_up(block_bytes(VoxelType::float32, size), 256);
        };
        plan.run = [own = *this, contrast](Run& run) { own.apply(run, contrast); };
        return plan;
    }
};

/// Half of the way from the background to the most extreme value.
double estimate_contrast(const Slabs& input, double sign) {
    const ValueRange range = finite_range(input);
    const double background = quantile(Lattice::of(input.size(), voxels_for_median).values_in(input), 0.5);
    const double contrast = (sign > 0 ? range.high - background : background - range.low) / 2;
    return contrast > 0 ? rounded_within(contrast, {0, contrast}) : std::max(range.width() / 2, 1e-15);
}

Plan plan_vesselness(const Invocation& given, const Header& input) {
    Frangi frangi{.sign = given.word("polarity") == "bright" ? 1.0 : -1.0,
                  .is_flat = std::ranges::count(input.grid.size, 1) > 0};
    const double largest = std::get<LengthsType>(given.step().parameter("sigmas").type).largest;
    for (const Length& sigma : *given.find<std::vector<Length>>("sigmas"))
        frangi.sigmas.push_back(checked_voxels(sigma, input.grid, "sigmas", largest));
    if (const std::optional<double> contrast = given.level("contrast")) return frangi.plan(input, *contrast);

    Plan plan = with_estimate(
        frangi.plan(input, 1), [](const Index3& size) { return Lattice::scratch_bytes(size, voxels_for_median); },
        [frangi, input](Sweep& sweep) {
            const double contrast = estimate_contrast(sweep.input, frangi.sign);
            sweep.findings["contrast"] = {contrast};
            return frangi.plan(input, contrast);
        });
    plan.scratch_bytes = [own = plan.scratch_bytes](const Device& device, const Index3& size) {
        return std::max(own(device, size), range_scratch_bytes(device, size));
    };
    plan.resources.passes = 3;
    return plan;
}

}  // namespace

extern const Step vesselness_step{
    .name = "vesselness",
    .title = "Vesselness",
    .group = "Convolution",
    .summary = "Frangi's filter: highlight tubes such as vessels and fibres, with values from 0 to 1",
    .keywords = "tubeness, fibers, filaments, ridges, hessian",
    .on_masks = {Effect::gives_intensities},
    .on_labels = {Effect::refuses},
    .parameters = {{"sigmas", "The scales to try; each suits tubes with a radius of about 1.4 times that",
                    LengthsType{"1+2+4"}},
                   {"polarity", "Whether the tubes are brighter or darker than their surroundings",
                    ChoiceType{{"bright", "dark"}, "bright"}},
                   {"contrast",
                    "How much the tubes stand out; by default, half as much as the extreme value does from the median",
                    NumberType{.initial = {}, .least = 1e-15, .most = 1e15}}},
    .plan = plan_vesselness,
};

}  // namespace voxwright
