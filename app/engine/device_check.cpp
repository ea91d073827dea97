#include "app/engine/device_check.hpp"

#include <cmath>

#include <sys/file.h>

#include "app/engine/catalogue.hpp"
#include "app/engine/run.hpp"
#include "core/compute/cache_file.hpp"
#include "core/embedded.hpp"
#include "core/pipeline/step_text.hpp"
#include "core/temporary_file.hpp"

namespace voxwright {

namespace {

/// Rows of more than one word, and no side that is a multiple of a vector.
constexpr Index3 test_size{37, 11, 9};

using Formula = double (*)(const Index3& voxel);

struct KnownAnswer {
    const char* step;
    Kind kind;
    Formula input;
    /// NaN where any result will do.
    Formula answer;
};

/// Four combs, whose teeth meet only in the last row of the last slice. Each has its number.
double comb_at(const Index3& voxel) {
    const bool is_back = voxel[1] == test_size[1] - 1 && voxel[2] == test_size[2] - 1;
    const bool is_tooth = voxel[0] % 2 == 0 && (voxel[1] % 2 == 0 || voxel[2] == test_size[2] - 1);
    const std::int64_t comb = voxel[0] / 10 + 1;
    return voxel[0] % 10 < 7 && (is_back || is_tooth) ? static_cast<double>(comb) : 0;
}

double ramp_at(const Index3& voxel) {
    return static_cast<double>(4 * voxel[0] + 2 * voxel[1] + 6 * voxel[2]);
}

bool is_inner(const Index3& voxel, std::int64_t margin) {
    const Vector3 place = centre_of(voxel);
    return glm::compMin(glm::min(place, centre_of(test_size) - 1.0 - place)) >= static_cast<double>(margin);
}

/// Between them they use atomics, local memory, barriers, vectors and 64-bit integers.
constexpr std::array<KnownAnswer, 3> known_answers{{
    {"label", Kind::mask, [](const Index3& voxel) { return std::min(comb_at(voxel), 1.0); }, comb_at},
    {"gaussian:sigma=1", Kind::intensity, ramp_at,
     [](const Index3& voxel) { return is_inner(voxel, 4) ? ramp_at(voxel) : std::nan(""); }},
    {"resample:factor=2x1x1", Kind::intensity, ramp_at,
     [](const Index3& voxel) {
         return is_inner(voxel, 1) ? ramp_at(voxel) - 2 * static_cast<double>(voxel[0]) - 1 : std::nan("");
     }},
}};

bool gives_answer(Device& device, const KnownAnswer& known) {
    Volume volume({.kind = known.kind, .grid = {.size = test_size}, .states_kind = true});
    for (std::int64_t offset = 0; offset < voxel_count(test_size); ++offset)
        volume.set(voxel_at(offset, test_size), known.input(voxel_at(offset, test_size)));
    const Plan plan = parse_step(all_steps(), known.step).plan(volume.header());
    const Volume result = download(device, run_step(device, plan, upload(device, volume)).volume);
    for (std::int64_t offset = 0; offset < voxel_count(result.size()); ++offset) {
        const Index3 voxel = voxel_at(offset, result.size());
        if (!std::isnan(known.answer(voxel)) && result.at(voxel) != known.answer(voxel)) return false;
    }
    return true;
}

/// A clause; empty if the device passes.
std::string test_device(const DeviceInfo& info) {
    Device device(info);
    for (const KnownAnswer& known : known_answers) {
        if (!gives_answer(device, known)) return fmt::format("it gives a wrong result for '{}'", known.step);
    }
    return "";
}

/// A driver may crash in the test, so each attempt leaves a mark until it has ended. One mark proves little, since the
/// program may have been killed. No other process may be testing the device.
std::string test_unless_it_crashes(const DeviceInfo& device) {
    const TemporaryFile attempts(cache_file_for(device, "attempts"));
    const std::string marks = read_cache_file(attempts.path()).value_or("");
    if (marks.size() >= 2) {
        return fmt::format("its test has crashed twice (to repeat it, delete '{}')",
                           cache_file_for(device, "tested").string());
    }
    write_cache_file(attempts.path(), marks + '|');
    return test_device(device);
}

std::string remembered_fault(const DeviceInfo& device) {
    const Path verdict = cache_file_for(device, "tested");
    if (const auto known = read_cache_file(verdict)) return *known;

    std::error_code ignored;
    std::filesystem::create_directories(verdict.parent_path(), ignored);
    const File lock(std::fopen((verdict.parent_path() / "device-test.lock").c_str(), "ae"));
    const bool is_alone = lock && flock(fileno(lock.get()), LOCK_EX) == 0;
    // The process that held the lock may have tested this device.
    if (const auto known = read_cache_file(verdict)) return *known;
    std::string fault = is_alone ? test_unless_it_crashes(device) : test_device(device);
    write_cache_file(verdict, fault);
    return fault;
}

std::string fault_of(const DeviceInfo& device) {
    try {
        return user_cache_folder().empty() ? test_device(device) : remembered_fault(device);
    } catch (const OutOfMemory&) {
        throw;
    } catch (const Error& failure) {
        // It may only be busy, so this is not remembered.
        const std::string_view text = failure.what();
        return fmt::format("its test has failed ({})", text.substr(0, text.find('\n')));
    }
}

}  // namespace

UsableDevices usable_devices(std::string_view choice) {
    UsableDevices usable;
    for (const DeviceInfo& device : choose_devices(choice)) {
        if (!usable.devices.empty() && (!device.is_gpu || device.is_discrete != usable.devices.front().is_discrete))
            break;
        if (const std::string fault = fault_of(device); fault.empty()) {
            usable.devices.push_back(device);
        } else {
            usable.warnings.emplace_back(
                fmt::format("The device {} ({} {}) is not used, since {}; another version of its driver may work.",
                            device.name, device.platform, device.driver, fault));
        }
    }
    if (usable.devices.empty()) throw Error("{}", paragraph_of(usable.warnings));
    return usable;
}

Path cache_file_for(const DeviceInfo& device, std::string_view ending) {
    std::string all = fmt::format("{} {} {}", device.platform, device.name, device.driver);
    for (const auto& [name, text] : embedded_files()) all += text;
    return user_cache_folder() / "voxwright" / fmt::format("{:016x}.{}", std::hash<std::string>{}(all), ending);
}

}  // namespace voxwright
