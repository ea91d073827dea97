#include "core/io/dicom/jpeg2000.hpp"

#include <algorithm>
#include <cstring>
#include <memory>
#include <utility>

#include <openjpeg.h>

namespace voxwright {

namespace {

struct Cursor {
    std::span<const std::uint8_t> bytes;
    std::size_t place = 0;
};

OPJ_SIZE_T read_bytes(void* target, OPJ_SIZE_T wanted, void* data) {
    auto& [bytes, place] = *static_cast<Cursor*>(data);
    const std::size_t count = std::min(wanted, bytes.size() - place);
    std::memcpy(target, bytes.data() + std::exchange(place, place + count), count);
    return count > 0 ? count : static_cast<OPJ_SIZE_T>(-1);
}

OPJ_BOOL seek(OPJ_OFF_T wanted, void* data) {
    auto& [bytes, place] = *static_cast<Cursor*>(data);
    if (wanted < 0 || wanted > std::ssize(bytes)) return OPJ_FALSE;
    place = wanted;
    return OPJ_TRUE;
}

OPJ_OFF_T skip(OPJ_OFF_T count, void* data) {
    return seek(static_cast<OPJ_OFF_T>(static_cast<Cursor*>(data)->place) + count, data) == OPJ_TRUE ? count : -1;
}

bool is_codestream(std::span<const std::uint8_t> bytes) {
    return bytes.size() > 4 && std::memcmp(bytes.data(), "\xff\x4f\xff\x51", 4) == 0;
}

}  // namespace

bool begins_jpeg2000(std::span<const std::uint8_t> bytes) {
    return is_codestream(bytes) || (bytes.size() > 8 && std::memcmp(&bytes[4], "jP  ", 4) == 0);
}

std::optional<std::vector<std::int32_t>> decode_jpeg2000(std::span<const std::uint8_t> bytes, int width, int height,
                                                         int component) {
    Cursor cursor{bytes};
    const std::unique_ptr<opj_stream_t, decltype(&opj_stream_destroy)> stream(opj_stream_default_create(OPJ_TRUE),
                                                                              opj_stream_destroy);
    opj_stream_set_user_data(stream.get(), &cursor, nullptr);
    opj_stream_set_user_data_length(stream.get(), bytes.size());
    opj_stream_set_read_function(stream.get(), read_bytes);
    opj_stream_set_seek_function(stream.get(), seek);
    opj_stream_set_skip_function(stream.get(), skip);
    const std::unique_ptr<opj_codec_t, decltype(&opj_destroy_codec)> codec(
        opj_create_decompress(is_codestream(bytes) ? OPJ_CODEC_J2K : OPJ_CODEC_JP2), opj_destroy_codec);
    opj_dparameters_t parameters;
    opj_set_default_decoder_parameters(&parameters);
    opj_image_t* found = nullptr;
    const bool has_header = opj_setup_decoder(codec.get(), &parameters) == OPJ_TRUE &&
                            opj_read_header(stream.get(), codec.get(), &found) == OPJ_TRUE;
    const std::unique_ptr<opj_image_t, decltype(&opj_image_destroy)> image(found, opj_image_destroy);
    const auto fits = [&] {
        return image->numcomps <= 4 && std::cmp_less(component, image->numcomps) &&
               std::cmp_equal(image->comps[component].w, width) && std::cmp_equal(image->comps[component].h, height);
    };
    if (!has_header || !fits() || opj_decode(codec.get(), stream.get(), image.get()) != OPJ_TRUE || !fits() ||
        image->comps[component].data == nullptr)
        return std::nullopt;
    const std::int32_t* values = image->comps[component].data;
    return std::vector(values, values + static_cast<std::ptrdiff_t>(width) * height);
}

}  // namespace voxwright
