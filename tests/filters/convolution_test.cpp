#include <cmath>
#include <numeric>

#include "core/io/formats.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

using Weight = std::function<double(const Index3& offset)>;

double weighted_sum(const Volume& input, const Index3& voxel, const Index3& radius, const Weight& weight) {
    double sum = 0;
    for_each_offset(radius, [&](const Index3& offset) {
        sum += weight(offset) * input.at(nearest_voxel(voxel, offset, input.size()));
    });
    return sum;
}

/// The Gaussian's sampled derivative of an order, with the corrections that docs/commands.md gives.
std::vector<double> taps_of(double sigma, int order) {
    const auto radius = static_cast<int>(std::floor(4 * sigma + 0.5));
    std::vector<double> bell;
    std::vector<double> taps;
    for (int x = -radius; x <= radius; ++x) {
        bell.push_back(std::exp(-x * x / (2 * sigma * sigma)));
        taps.push_back(bell.back() * std::array{1.0, 1.0 * x, x * x - sigma * sigma}.at(order));
    }
    const double excess =
        order == 0 ? 0
                   : std::accumulate(taps.begin(), taps.end(), 0.0) / std::accumulate(bell.begin(), bell.end(), 0.0);
    double response = 0;
    for (int x = -radius; x <= radius; ++x) {
        taps[x + radius] -= excess * bell[x + radius];
        response += taps[x + radius] * std::array{1.0, 1.0 * x, x * x / 2.0}.at(order);
    }
    for (double& tap : taps) tap /= response;
    return taps;
}

double filtered(const Volume& input, const Index3& voxel, double sigma, const std::array<int, 3>& orders = {}) {
    const std::array taps{taps_of(sigma, orders[0]), taps_of(sigma, orders[1]), taps_of(sigma, orders[2])};
    const std::int64_t radius = std::ssize(taps[0]) / 2;
    return weighted_sum(input, voxel, {radius, radius, radius}, [&](const Index3& offset) {
        return taps[0][offset[0] + radius] * taps[1][offset[1] + radius] * taps[2][offset[2] + radius];
    });
}

class Convolution : public KernelTest {
protected:
    using Exact = std::function<double(const Volume& input, const Index3& voxel)>;

    static void expect_step(const std::string& step, VoxelType output, const Exact& exact, double relative = 4e-6) {
        for (const Index3& size : small_sizes()) {
            const Volume input = noise(type(), size);
            const Volume result = run_steps(styled_device(), input, {step});
            EXPECT_EQ(result.header().type, output) << step;
            EXPECT_TRUE(close_to(
                result, [&](const Index3& voxel) { return exact(input, voxel); }, relative * noise_amplitude(type())))
                << step;
        }
    }
};

TEST_P(Convolution, DerivativesEqualTheirDefinition) {
    expect_step("derivative:axis=y,sigma=0.7", VoxelType::float32, [](auto& input, auto& voxel) {
        return filtered(input, voxel, 0.7, {0, 1, 0});
    });
    expect_step("gradient:sigma=0.5", VoxelType::float32, [](auto& input, auto& voxel) {
        return glm::length(Vector3{filtered(input, voxel, 0.5, {1, 0, 0}), filtered(input, voxel, 0.5, {0, 1, 0}),
                                   filtered(input, voxel, 0.5, {0, 0, 1})});
    });
    expect_step("laplacian:sigma=0.7", VoxelType::float32, [](auto& input, auto& voxel) {
        return filtered(input, voxel, 0.7, {2, 0, 0}) + filtered(input, voxel, 0.7, {0, 2, 0}) +
               filtered(input, voxel, 0.7, {0, 0, 2});
    });
}

TEST_P(Convolution, DogUnsharpAndMeanEqualTheirDefinition) {
    expect_step("dog:sigma=0.5", VoxelType::float32,
                [](auto& input, auto& voxel) { return filtered(input, voxel, 0.5) - filtered(input, voxel, 0.8); });
    expect_step("unsharp:sigma=0.6,amount=1.5", type(), [](auto& input, auto& voxel) {
        return input.at(voxel) + 1.5 * (input.at(voxel) - filtered(input, voxel, 0.6));
    });
    expect_step(
        "mean:radius=2x0x1", type(),
        [](auto& input, auto& voxel) {
            return weighted_sum(input, voxel, {2, 0, 1}, [](const Index3&) { return 1.0 / 15; });
        },
        1e-6);
}

TEST_P(Convolution, KernelsFromAFileAreMirrored) {
    const TemporaryFolder folder;
    const auto product = [](const Index3& voxel) { return (voxel[0] + 1) * (voxel[1] * 3 - 2) * (voxel[2] + 4) * 20; };
    std::vector kernels{noise(VoxelType::float32, {5, 3, 3}), make_volume(VoxelType::int16, {3, 3, 5}, product)};
    if (!is_simulated()) kernels.push_back(noise(VoxelType::float32, {13, 7, 1}));
    for (const Volume& kernel : kernels) {
        write_volume(folder / "kernel.nrrd", kernel);
        const Index3 radius{kernel.size()[0] / 2, kernel.size()[1] / 2, kernel.size()[2] / 2};
        const Weight weight = [&](const Index3& offset) {
            return kernel.at({radius[0] - offset[0], radius[1] - offset[1], radius[2] - offset[2]});
        };
        expect_step(
            "convolve:kernel=" + folder / "kernel.nrrd", VoxelType::float32,
            [&](auto& input, auto& voxel) { return weighted_sum(input, voxel, radius, weight); }, 0.02);
    }
}

TEST_P(Convolution, MedianEqualsSorting) {
    // Networks, bit planes and bisection.
    std::vector<Index3> radii{{1, 1, 1}, {1, 0, 1}, {2, is_simulated() ? 0 : 1, is_simulated() ? 0 : 2}, {4, 1, 2}};
    if (!is_simulated()) radii.insert(radii.end(), {{2, 2, 2}, {3, 4, 4}, {1, 5, 2}});
    // No GPU is given the CPU's wide networks, and NVIDIA's compiler takes over eight minutes for them.
    if (styled_device().info().is_gpu && styled_device().style() == KernelStyle::cpu) radii.resize(2);
    for (const Index3& radius : radii) {
        const Exact exact = [&](const Volume& input, const Index3& voxel) {
            std::vector<double> values;
            for_each_offset(radius, [&](const Index3& offset) {
                values.push_back(input.at(nearest_voxel(voxel, offset, input.size())));
            });
            std::ranges::sort(values);
            return values[values.size() / 2];
        };
        expect_step(fmt::format("median:radius={}x{}x{}", radius[0], radius[1], radius[2]), type(), exact, 0);
    }
}

TEST_P(Convolution, BilateralEqualsItsDefinition) {
    const double range = std::round(noise_amplitude(type()) / 4);
    expect_step(fmt::format("bilateral:sigma=0.6x0.3x0.3,range={}", range), type(),
                [&](const Volume& input, const Index3& voxel) {
                    double total = 0;
                    const double sum = weighted_sum(input, voxel, {2, 1, 1}, [&](const Index3& offset) {
                        const Vector3 spread{centre_of(offset)[0] / 0.6, centre_of(offset)[1] / 0.3,
                                             centre_of(offset)[2] / 0.3};
                        const double gap =
                            (input.at(nearest_voxel(voxel, offset, input.size())) - input.at(voxel)) / range;
                        total += std::exp(-(dot(spread, spread) + gap * gap) / 2);
                        return std::exp(-(dot(spread, spread) + gap * gap) / 2);
                    });
                    return sum / total;
                });
}

TEST_P(Convolution, AWideBilateralIsWithinATwentiethOfTheRange) {
    const Volume input = noise(type(), is_simulated() ? Index3{9, 3, 2} : Index3{19, 7, 37});
    // Neighbour by neighbour, by levels, and with too many levels for that.
    for (const auto& [sigma, share] : {std::pair(1.0, 0.3), {1.5, 0.3}, {1.5, 3.0}, {1.5, 0.03}}) {
        const double range = share * noise_amplitude(type());
        const std::int64_t reach = std::llround(4 * sigma);
        const auto exact = [&, width = sigma](const Index3& voxel) {
            double total = 0;
            const double sum = weighted_sum(input, voxel, {reach, reach, reach}, [&](const Index3& offset) {
                const double gap = (input.at(nearest_voxel(voxel, offset, input.size())) - input.at(voxel)) / range;
                const double weight =
                    std::exp(-(dot(centre_of(offset), centre_of(offset)) / width / width + gap * gap) / 2);
                total += weight;
                return weight;
            });
            return sum / total;
        };
        const std::string step = fmt::format("bilateral:sigma={},range={}", sigma, range);
        EXPECT_TRUE(close_to(run_steps(styled_device(), input, {step}), exact,
                             std::min(share, 0.3) * noise_amplitude(type()) / 20))
            << step;
    }
}

INSTANTIATE_TEST_SUITE_P(Kernels, Convolution, KernelTest::cases(), KernelTest::case_name);

TEST(Derivatives, AreTruePerMillimetreOnThickSlices) {
    const Header header{.type = VoxelType::float32,
                        .grid = {.size = {21, 21, 9}, .spacing = {0.5, 1, 3}, .physical = true}};
    const Volume bowl = make_volume(header, [&](const Index3& voxel) {
        const auto [x, y, z] = header.grid.position_of(centre_of(voxel));
        return 1000 + 2 * x + y * y + 1.5 * z * z;
    });
    const auto middle = [&](const std::string& step) { return run_steps(device(), bowl, {step}).at({10, 10, 4}); };
    EXPECT_NEAR(middle("derivative:sigma=1mm"), 2, 1e-3);
    EXPECT_NEAR(middle("derivative:sigma=1"), 1, 1e-3);
    EXPECT_NEAR(middle("derivative:axis=z,order=2,sigma=1mm"), 3, 1e-3);
    EXPECT_NEAR(middle("laplacian:sigma=1mm"), 5, 2e-3);
    EXPECT_NEAR(middle("laplacian:sigma=1x1x0mm"), 2, 2e-3);
    EXPECT_NEAR(middle("gradient:sigma=0.01mm"), glm::length(Vector3{2, 20, 36}), 1e-3);
}

TEST(EdgePreservingFilters, TheMedianOfAMaskIsItsMajority) {
    const Volume values = random_mask(VoxelType::uint8, {37, 21, 15}, 0.5);
    for (const char* step : {"median:radius=2", "median:radius=6x2x3"}) {
        EXPECT_TRUE(same_voxels(run_steps(device(), values, {"treat-as:kind=mask", step}),
                                run_steps(device(), values, {"treat-as:kind=mask", "treat-as:kind=intensity", step})));
    }
}

TEST(EdgePreservingFilters, KeepNanInItsPlace) {
    Volume input =
        make_volume(VoxelType::float32, {9, 9, 9}, [](const Index3& voxel) { return voxel[2] == 0 ? -HUGE_VAL : 5; });
    input.set({4, 4, 6}, std::nan(""));
    for (const char* step : {"bilateral", "bilateral:sigma=2"})
        EXPECT_TRUE(same_voxels(run_steps(device(), input, {step}), input)) << step;
    for (const char* step : {"median", "median:radius=2", "median:radius=3", "median:radius=5"}) {
        const Volume result = run_steps(device(), input, {step});
        EXPECT_EQ(result.at({4, 4, 6}), 5);
        EXPECT_EQ(result.at({4, 4, 0}), -HUGE_VAL);
    }
}

}  // namespace
}  // namespace voxwright::test
