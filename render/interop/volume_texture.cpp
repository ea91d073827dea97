#include "render/interop/volume_texture.hpp"

#include <algorithm>

#include "core/compute/opencl.hpp"

namespace voxwright {

namespace {

struct GlFormat {
    GLenum internal, layout, type;
    /// The stored number that a shader reads as 1.
    double one;
};

GlFormat gl_format(TexelFormat format) {
    constexpr std::array<GlFormat, 5> formats{{{GL_R8, GL_RED, GL_UNSIGNED_BYTE, 255},
                                               {GL_R16, GL_RED, GL_UNSIGNED_SHORT, 65535},
                                               {GL_R32F, GL_RED, GL_FLOAT, 1},
                                               {GL_R8UI, GL_RED_INTEGER, GL_UNSIGNED_BYTE, 1},
                                               {GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, 1}}};
    return formats.at(static_cast<std::size_t>(format));
}

/// Within its scope, OpenCL owns the textures and OpenGL must not use them.
class Acquired {
public:
    Acquired(const cl::CommandQueue& queue, std::vector<cl::Memory> images)
        : queue_(queue), images_(std::move(images)) {
        glFinish();
        check_opencl(queue_.enqueueAcquireGLObjects(&images_), "acquire the texture");
    }
    ~Acquired() {
        queue_.enqueueReleaseGLObjects(&images_);
        queue_.finish();
    }
    Acquired(const Acquired&) = delete;
    Acquired& operator=(const Acquired&) = delete;

private:
    const cl::CommandQueue& queue_;
    std::vector<cl::Memory> images_;
};

}  // namespace

struct VolumeTexture::Sharing {
    cl::Device device;
    cl::Context context;
    cl::CommandQueue queue;
    cl::ImageGL image;
};

VolumeTexture::VolumeTexture(const Device& device)
    : sharing_(std::make_unique<Sharing>(Sharing{device.native().device, device.native().context, {}, {}})) {}

VolumeTexture::~VolumeTexture() = default;

void VolumeTexture::release() {
    sharing_->image = cl::ImageGL();
    texture_ = {};
    size_ = {};
}

void VolumeTexture::fill_together(std::vector<Filling> fillings) {
    for (const auto& [texture, texels] : fillings) texture->prepare(*texels);
    std::erase_if(fillings,
                  [](const Filling& filling) { return filling.texels->is_empty() || filling.texels->on_host; });
    if (fillings.empty()) return;
    std::vector<cl::Memory> images(fillings.size());
    std::ranges::transform(fillings, images.begin(),
                           [](const Filling& filling) { return filling.texture->sharing_->image; });
    const cl::CommandQueue& queue = fillings.front().texture->sharing_->queue;
    const Acquired acquired(queue, std::move(images));
    for (const Filling& filling : fillings) {
        const auto extent = [&](int axis) { return static_cast<cl::size_type>(filling.texels->stored_size[axis]); };
        check_opencl(
            queue.enqueueCopyBufferToImage(filling.texels->on_device.native().memory, filling.texture->sharing_->image,
                                           0, {0, 0, 0}, {extent(0), extent(1), extent(2)}),
            "fill the texture");
    }
}

void VolumeTexture::prepare(const Texels& texels) {
    if (texels.is_empty()) return release();
    const GlFormat format = gl_format(texels.format);
    const glm::ivec3 size = gl::as_glm(texels.stored_size);
    if (texels.format != format_ || texels.stored_size != size_) {
        release();
        texture_ = gl::make_texture(format.internal, size, format.layout == GL_RED ? GL_LINEAR : GL_NEAREST);
        format_ = texels.format;
        size_ = texels.stored_size;
    }
    if (!texels.on_host) return share();
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTextureSubImage3D(texture_.name(), 0, 0, 0, 0, size.x, size.y, size.z, format.layout, format.type,
                        texels.on_host->data());
    gl::check("upload the volume");
}

void VolumeTexture::share() {
    cl_int status = CL_SUCCESS;
    if (sharing_->queue() == nullptr) {
        sharing_->queue = cl::CommandQueue(sharing_->context, sharing_->device, 0, &status);
        check_opencl(status, "create a command queue");
    }
    if (sharing_->image() == nullptr) {
        glFinish();
        sharing_->image = cl::ImageGL(sharing_->context, CL_MEM_WRITE_ONLY, GL_TEXTURE_3D, 0, texture_.name(), &status);
        check_opencl(status, "share a texture");
    }
}

std::vector<std::byte> VolumeTexture::read(const Box& box) const {
    const GlFormat format = gl_format(format_);
    const glm::ivec3 origin = gl::as_glm(box.origin);
    const glm::ivec3 size = gl::as_glm(box.size);
    std::vector<std::byte> bytes(voxel_count(box.size) * bytes_per_texel(format_));
    // When asked for part of a texture, NVIDIA's driver may download all of it.
    const gl::Texture part = gl::make_texture(format.internal, size, GL_NEAREST);
    glCopyImageSubData(texture_.name(), GL_TEXTURE_3D, 0, origin.x, origin.y, origin.z, part.name(), GL_TEXTURE_3D, 0,
                       0, 0, 0, size.x, size.y, size.z);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glGetTextureImage(part.name(), 0, format.layout, format.type, static_cast<GLsizei>(bytes.size()), bytes.data());
    gl::check("read the texture");
    return bytes;
}

double VolumeTexture::sample(const Index3& voxel) const {
    const std::vector<std::byte> bytes = read({voxel, {1, 1, 1}});
    return with_type(storage_of(format_),
                     [&]<typename T>(T) { return static_cast<double>(voxels_in<T>(bytes).front()); }) /
           gl_format(format_).one;
}

}  // namespace voxwright
