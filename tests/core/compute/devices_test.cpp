#include <cmath>

#include "core/compute/gaussian_taps.hpp"
#include "core/compute/missing_driver.hpp"
#include "core/compute/opencl.hpp"
#include "tests/support/volumes.hpp"

namespace voxwright::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Optional;

const DeviceInfo pocl_cpu{.name = "Core i7", .platform = std::string(pocl_platform), .compute_units = 16};
const DeviceInfo iris{.name = "Iris Xe", .is_gpu = true, .vendor = 0x8086, .compute_units = 96};
const DeviceInfo rtx{.name = "RTX 4060", .is_gpu = true, .is_discrete = true, .vendor = 0x10de, .compute_units = 24};

TEST(DeviceChoice, ADiscreteGpuBeatsAnIntegratedOneWithMoreUnits) {
    const DeviceInfo llvmpipe{.name = "llvmpipe", .platform = std::string(rusticl_platform), .compute_units = 32};
    std::vector devices{llvmpipe, pocl_cpu, iris, rtx};
    sort_best_first(devices);
    std::vector<std::string> names;
    std::ranges::transform(devices, std::back_inserter(names), &DeviceInfo::name);
    EXPECT_THAT(names, testing::ElementsAre("RTX 4060", "Iris Xe", "Core i7", "llvmpipe"));
}

TEST(DeviceChoice, AnIdleGpuNamesItsDriver) {
    const TemporaryFolder bus;
    const auto plug_in = [&](const char* slot, const char* device_class, const char* vendor) {
        std::filesystem::create_directory(bus / slot);
        write_text(bus.path() / slot / "class", device_class);
        write_text(bus.path() / slot / "vendor", vendor);
    };
    const auto advice = [&](const std::vector<DeviceInfo>& devices) {
        return missing_driver(devices.front(), devices, bus.path());
    };
    plug_in("network", "0x020000\n", "0x8086\n");
    plug_in("console", "0x030000\n", "0x1a03\n");
    EXPECT_EQ(advice({pocl_cpu}), std::nullopt);
    plug_in("integrated", "0x030000\n", "0x8086\n");
    EXPECT_THAT(advice({pocl_cpu}), Optional(AllOf(HasSubstr("on the CPU"), HasSubstr("intel-opencl-icd"))));
    EXPECT_EQ(advice({iris, pocl_cpu}), std::nullopt);
    plug_in("discrete", "0x030200\n", "0x10de\n");
    EXPECT_THAT(advice({iris, pocl_cpu}), Optional(AllOf(HasSubstr("on Iris Xe"), HasSubstr("nvidia-opencl-icd"))));
    EXPECT_EQ(advice({rtx, pocl_cpu}), std::nullopt);
    EXPECT_EQ(advice({pocl_cpu, rtx, iris}), std::nullopt) << "The user has chosen the CPU.";
}

std::string failure_of_gaussian_on(const DeviceInfo& info) {
    Device small(info, {.style = KernelStyle::gpu});
    return error_of([&] { run_steps(small, noise(VoxelType::uint8, {40, 9, 9}), {"gaussian:sigma=2"}); });
}

/// PoCL 6 reports 0 bytes for every kernel.
bool driver_reports_local_memory() {
    const cl::Program program(device().native().context, R"(kernel void rotate_words(global int* words) {
        local int held[64];
        held[get_local_id(0)] = words[get_local_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        words[get_local_id(0)] = held[(get_local_id(0) + 1) % 64];
    })");
    EXPECT_EQ(program.build(""), CL_SUCCESS);
    const cl::Kernel kernel(program, "rotate_words");
    return kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device().native().device) > 0;
}

TEST(DeviceLimits, AKernelWithLargerGroupsIsRefusedWithTheNumbers) {
    DeviceInfo info = device().info();
    info.largest_group = 64;
    EXPECT_THAT(failure_of_gaussian_on(info), AllOf(HasSubstr("groups of 256"), HasSubstr("allows 64")));
}

TEST(DeviceLimits, AKernelWithMoreLocalMemoryIsRefusedWithTheNumbers) {
    if (!driver_reports_local_memory()) GTEST_SKIP() << "The driver does not tell a kernel's local memory.";
    DeviceInfo info = device().info();
    info.local_memory_bytes = 100;
    EXPECT_THAT(failure_of_gaussian_on(info), AllOf(HasSubstr("local memory"), HasSubstr("and 100;")));
}

TEST(RoundingKernels, WeightedSumsAreFusedOnEveryCompiler) {
    const Volume input = noise(VoxelType::float32, {45, 1, 1});
    for (const KernelStyle style : {KernelStyle::cpu, KernelStyle::gpu}) {
        const std::vector<float> taps = gaussian_taps(Vector3(2))[0];
        const Volume result = run_steps(device(style), input, {"gaussian:sigma=2x0x0"});
        for (std::int64_t x = 0; x < 45; ++x) {
            float sum = 0;
            for (std::int64_t n = 0; n < std::ssize(taps); ++n) {
                const std::int64_t from = std::clamp<std::int64_t>(x + n - std::ssize(taps) / 2, 0, 44);
                sum = std::fma(taps[n], static_cast<float>(input.at({from, 0, 0})), sum);
            }
            EXPECT_EQ(result.at({x, 0, 0}), sum) << x;
        }
    }
}

TEST(RoundingKernels, NoCompilerFusesByItself) {
    const Program program{.files = {"common/clear.cl"},
                          .generated = "kernel void fuse(global float* v) { v[0] = v[0] * v[0] + v[1]; }\n"};
    // The square is 1 + 2^-11 + 2^-24, whose last bit only a fused operation keeps.
    const Buffer buffer = device().upload(std::vector{1 + 0x1p-12F, -(1 + 0x1p-11F)});
    device().launch(program, "fuse", 1, 1, {buffer});
    EXPECT_EQ(device().download<float>(buffer, 1).front(), 0);
}

}  // namespace
}  // namespace voxwright::test
