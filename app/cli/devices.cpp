#include <iostream>

#include <nlohmann/json.hpp>

#include "app/cli/commands.hpp"
#include "app/cli/console.hpp"
#include "app/engine/device_check.hpp"
#include "core/compute/missing_driver.hpp"
#include "core/io/own_format.hpp"
#include "core/text.hpp"

namespace voxwright::cli {

void devices_command(const Options& options) {
    auto [usable, warnings] = usable_devices(options.device);
    const DeviceInfo chosen = usable.front();
    if (const auto advice = missing_driver(chosen, list_devices())) warnings.emplace_back(*advice);
    warn(options, warnings);
    const Json drawing = describe_drawing(options);
    Json list = Json::array();
    std::string text;
    for (const DeviceInfo& device : list_devices()) {
        const char* type = device.is_gpu ? "gpu" : "cpu";
        list.push_back({{"index", device.index},
                        {"name", device.name},
                        {"type", type},
                        {"platform", device.platform},
                        {"driver", device.driver},
                        {"compute_units", device.compute_units},
                        {"memory_bytes", device.memory_bytes},
                        {"chosen", device.index == chosen.index}});
        text += fmt::format("{} {}  {} ({}, {}, {} compute units, {})\n", device.index == chosen.index ? '*' : ' ',
                            device.index, device.name, type, device.platform, device.compute_units,
                            describe_bytes(device.memory_bytes));
    }
    const auto field = [&](const char* key) { return drawing[key].get<std::string>(); };
    text +=
        fmt::format("OpenGL: {}\nRoute into the texture: {}. {}\n", field("renderer"), field("route"), field("reason"));
    if (chosen.is_gpu)
        text += "The window tests a shared context when it starts, and names its route in the overlay.\n";
    std::cout << (options.json ? json_text({{"devices", list}, {"opengl", drawing}}) : text);
}

}  // namespace voxwright::cli
