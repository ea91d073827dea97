#include <nlohmann/json.hpp>

#include "app/cli/commands.hpp"
#include "core/error.hpp"

namespace voxwright::cli {
namespace {

constexpr const char* no_opengl = "This program was built without OpenGL, so it cannot draw.";

}  // namespace

Json describe_drawing(const Options& /*options*/) {
    return {{"renderer", "none"}, {"route", "none"}, {"reason", no_opengl}};
}

void precompile_command(const Options& /*options*/) {
    throw Error("{}", no_opengl);
}

void render_command(const Options& /*options*/) {
    throw Error("{}", no_opengl);
}

}  // namespace voxwright::cli
