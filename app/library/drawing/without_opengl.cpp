#include "app/library/include/voxwright/voxwright.hpp"

namespace voxwright::api {

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): its counterpart needs the engine.
Picture Engine::render(const DeviceVolume& /*input*/, const PictureOptions& /*options*/, const Recipe& /*recipe*/) {
    throw Error(
        "Drawing needs a build with OpenGL, and its libraries; on Debian and Ubuntu, install libgl1, libegl1, "
        "libopengl0 and libgl1-mesa-dri.");
}

}  // namespace voxwright::api
