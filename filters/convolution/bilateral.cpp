#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "core/compute/gaussian_taps.hpp"
#include "core/compute/reduce.hpp"
#include "filters/convolution/bilateral_levels.hpp"
#include "filters/plans.hpp"

namespace voxwright {

namespace {

/// The outermost neighbours are left out while their weights add up to less than this share of the centre's, which
/// moves no result by a twentieth of the range. A small box stays whole.
constexpr double negligible_weight = 0.07;
constexpr std::int64_t most_neighbours_in_whole_box = 125;
/// A level takes as long as so many neighbours.
constexpr double neighbours_per_level = 80;

/// The factor that turns a squared distance into the base-2 logarithm of a Gaussian weight.
double factor_for(double sigma) {
    return -std::numbers::log2e / (2 * sigma * sigma);
}

/// bilateral.cl tells the table.
Stencil bilateral_stencil(const Vector3& sigma, double range) {
    Stencil stencil{.program = {{"convolution/power_of_two.cl", "convolution/bilateral.cl"}},
                    .halo = SeparableFilter::weighted_sum(gaussian_taps(sigma)).radius(),

                    .rows = 4,
                    .table = {0, std::bit_cast<std::int32_t>(static_cast<float>(factor_for(range))), 0, 0}};
    const Index3& halo = stencil.halo;
    const Index3 box{2 * halo[0] + 1, 2 * halo[1] + 1, 2 * halo[2] + 1};
    std::vector<float> exponents(stencil.neighbours());
    for (std::int64_t index = 0; index < stencil.neighbours(); ++index) {
        const Vector3 spread = (centre_of(voxel_at(index, box)) - centre_of(halo)) / glm::max(sigma, 1e-9);
        exponents[index] = static_cast<float>(factor_for(1) * glm::dot(spread, spread));
    }
    std::vector<float> rising = exponents;
    std::ranges::sort(rising);
    auto lightest = rising.begin();
    if (stencil.neighbours() > most_neighbours_in_whole_box) {
        for (double left_out = std::exp2(*lightest); left_out < negligible_weight;) left_out += std::exp2(*++lightest);
    }
    for (std::int64_t index = 0; index < stencil.neighbours(); ++index) {
        if (exponents[index] < *lightest) continue;
        std::array<std::int32_t, 4> entry = as_int4(voxel_at(index, box));
        entry.back() = std::bit_cast<std::int32_t>(exponents[index]);
        stencil.table.insert(stencil.table.end(), entry.begin(), entry.end());
        ++stencil.table.front();
    }
    stencil.cost = 20.0 * stencil.table.front();
    return stencil;
}

Plan plan_bilateral(const Invocation& given, const Header& input) {
    const Vector3 sigma = given.voxels("sigma", input.grid);
    const Stencil stencil = bilateral_stencil(sigma, given.number("range"));
    Plan plan = plan_stencil(input, stencil);
    plan.output.kind = Kind::intensity;
    const double most_levels = stencil.table.front() / neighbours_per_level;
    if (most_levels < 4) return plan;

    // The method depends on the whole volume's values, so that all slabs take the same one.
    const BilateralLevels levels(sigma, given.number("range"));
    plan.scratch_bytes = [stencil, levels, type = input.type](const Device& device, const Index3& size) {
        return std::max({stencil.scratch_bytes(type, size), levels.scratch_bytes(device, type, size),
                         range_scratch_bytes(device, size)});
    };
    plan = with_estimate(
        plan, [](const Index3&) { return 0; },
        [stencil, levels, most_levels](Sweep& sweep) {
            // The statistics of a larger scan may come from its overview, and miss the extremes.
            Slabs own = sweep.input;
            own.global_statistics = nullptr;
            const ValueRange values = finite_range(own);
            Plan chosen = plan_stencil(own.header, stencil);
            if (levels.count_for(values) <= most_levels)
                chosen.run = [levels, values](Run& run) { levels.apply(run.device, values, run.input, run.output); };
            return chosen;
        });
    plan.uses_global_statistics = false;
    return plan;
}

}  // namespace

extern const Step bilateral_step{
    .name = "bilateral",
    .title = "Bilateral",
    .group = "Convolution",
    .summary = "Bilateral filter: denoise while preserving edges, by averaging nearby voxels with similar values",
    .on_masks = {Effect::gives_intensities},
    .on_labels = {Effect::refuses},
    .parameters = {{"sigma", "The spatial standard deviation", LengthType{.largest = 8, .usual = 2, .notch = 0.1}},
                   {"range", "The standard deviation in intensity, which sets how similar values must be",
                    NumberType{.initial = 50, .least = 1e-15, .most = 1e15}, "Range sigma"}},
    .plan = plan_bilateral,
};

}  // namespace voxwright
