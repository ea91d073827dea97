#include "render/interop/connection.hpp"

#include "render/interop/volume_texture.hpp"

// Declared here because glx.h would bring in the macros of Xlib.
extern "C" void* glXGetCurrentContext();  // NOLINT(readability-identifier-naming)
extern "C" void* glXGetCurrentDisplay();  // NOLINT(readability-identifier-naming)

namespace voxwright {

namespace {

/// Drivers do not report sharing reliably: NVIDIA's supports it without listing the extension. So a small volume of
/// every format is copied through a shared texture and compared.
void test_sharing(Device& device) {
    const Index3 size{5, 3, 2};
    for (const TexelFormat format :
         {TexelFormat::unorm8, TexelFormat::unorm16, TexelFormat::float32, TexelFormat::uint8, TexelFormat::uint32}) {
        std::vector<std::byte> sent(voxel_count(size) * bytes_per_texel(format));
        for (std::size_t i = 0; i < sent.size(); ++i) sent[i] = static_cast<std::byte>(1 + i);
        VolumeTexture texture(device);
        texture.fill({.format = format, .size = size, .stored_size = size, .on_device = device.upload(sent)});
        if (texture.read({.size = size}) != sent) throw Error("A test volume was corrupted by the shared texture.");
    }
}

}  // namespace

Staging staging_through_host() {
    GLint largest_side = 0;
    glGetIntegerv(GL_MAX_3D_TEXTURE_SIZE, &largest_side);
    return {.largest_side = largest_side};
}

Connection connect_to_opengl(const std::vector<DeviceInfo>& candidates, const DeviceOptions& options,
                             bool try_sharing) {
    Connection connection{.staging = staging_through_host()};

    const GlxHandles handles{glXGetCurrentDisplay(), glXGetCurrentContext()};
    if (!candidates.front().is_gpu) {
        // PoCL accepts a shared context, and may then terminate the process.
        connection.reason = "The device is not a GPU.";
    } else if (!try_sharing) {
        connection.reason = "Sharing is switched off.";
    } else if (handles.context == nullptr) {
        connection.reason = "Drivers share a context only on X11.";
    } else {
        DeviceOptions sharing = options;
        sharing.share_with = handles;
        for (const DeviceInfo& candidate : candidates) {
            try {
                auto device = std::make_unique<Device>(candidate, sharing);
                test_sharing(*device);
                return {std::move(device), {Route::shared_context, connection.staging.largest_side}, ""};
            } catch (const Error& failure) {
                connection.reason = failure.what();
            }
        }
    }
    connection.device = std::make_unique<Device>(candidates.front(), options);
    return connection;
}

}  // namespace voxwright
