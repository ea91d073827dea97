#include "render/gl/context.hpp"

#include <array>
#include <atomic>
#include <vector>

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glew.h>

#include "core/error.hpp"

namespace voxwright::gl {

namespace {

/// NVIDIA offers its GPUs as devices, and Mesa lists its software renderer last.
std::vector<EGLDisplay> candidate_displays() {
    std::vector<EGLDisplay> displays;
    const auto query_devices = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
    std::array<EGLDeviceEXT, 16> devices{};
    EGLint count = 0;
    if (query_devices != nullptr) query_devices(devices.size(), devices.data(), &count);
    displays.reserve(count + 1);
    for (EGLint i = 0; i < count; ++i) {
        displays.push_back(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices.at(i), nullptr));
    }
    displays.push_back(eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr));
    return displays;
}

}  // namespace

void load_functions() {
    // GLEW's functions serve all contexts, and another thread may be calling them.
    static std::atomic<bool> is_loaded = false;
    if (is_loaded) return;
    glewExperimental = GL_TRUE;
    // On EGL, GLEW reports a missing GLX display, but only after it has loaded everything.
    const GLenum status = glewInit();
    if ((status != GLEW_OK && status != GLEW_ERROR_NO_GLX_DISPLAY) || GLEW_VERSION_4_5 == GL_FALSE) {
        throw Error("Drawing needs OpenGL 4.5; update your graphics driver, or install libgl1-mesa-dri.");
    }
    is_loaded = true;
}

void finish() {
    glFinish();
}

std::string renderer_name() {
    return reinterpret_cast<const char*>(glGetString(GL_RENDERER));
}

bool is_software() {
    const std::string name = renderer_name();
    return name.starts_with("llvmpipe") || name.starts_with("softpipe");
}

HeadlessContext::HeadlessContext() {
    for (EGLDisplay display : candidate_displays()) {
        if (start_on(display)) {
            load_functions();
            return;
        }
        stop();
    }
    throw Error(
        "Drawing needs OpenGL 4.5 through EGL; install your GPU's driver, or libegl-mesa0 and libgl1-mesa-dri.");
}

HeadlessContext::~HeadlessContext() {
    stop();
}

bool HeadlessContext::start_on(void* display) {
    if (display == EGL_NO_DISPLAY || eglInitialize(display, nullptr, nullptr) == EGL_FALSE) return false;
    display_ = display;
    eglBindAPI(EGL_OPENGL_API);
    constexpr std::array<EGLint, 7> wanted{
        EGL_CONTEXT_MAJOR_VERSION,           4,       EGL_CONTEXT_MINOR_VERSION, 5, EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
    context_ = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wanted.data());
    return context_ != EGL_NO_CONTEXT && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_TRUE;
}

void HeadlessContext::stop() {
    if (display_ == nullptr) return;
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    if (context_ != nullptr) eglDestroyContext(display_, context_);
    eglTerminate(display_);
    display_ = context_ = nullptr;
}

}  // namespace voxwright::gl
