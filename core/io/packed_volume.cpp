#include "core/io/packed_volume.hpp"

#include <dcmtk/config/osconfig.h>
#include <dcmtk/ofstd/ofstd.h>
#include <nlohmann/json.hpp>
#include <zstd.h>

#include "core/io/formats.hpp"

namespace voxwright {

PackedVolume::PackedVolume(Header header, Reader& reader, const Progress& progress) : header_(std::move(header)) {
    const std::size_t bytes = header_.slice_bytes();
    std::string frame(ZSTD_compressBound(bytes), '\0');
    for_each_slab(header_, progress, [&](std::int64_t first, std::span<std::byte> slices) {
        reader.read(first, slices);
        for (; !slices.empty(); slices = slices.subspan(bytes)) {
            const std::size_t size =
                ZSTD_compress(frame.data(), frame.size(), slices.data(), bytes, ZSTD_CLEVEL_DEFAULT);
            if (ZSTD_isError(size) != 0) throw Error("Cannot compress the labels: {}.", ZSTD_getErrorName(size));
            slices_.push_back(frame.substr(0, size));
        }
    });
}

PackedVolume::PackedVolume(Header header, const Json& slices) : header_(std::move(header)) {
    if (std::ssize(slices) != header_.grid.size[2]) throw Error("its labels have a wrong number of slices");
    for (const Json& slice : slices) {
        const auto& text = slice.get_ref<const std::string&>();
        unsigned char* decoded = nullptr;
        const std::size_t size = OFStandard::decodeBase64({text.c_str(), text.size()}, decoded);
        const std::unique_ptr<unsigned char[]> owner(decoded);  // NOLINT(*-avoid-c-arrays)
        if (size == 0 || std::cmp_not_equal(ZSTD_getFrameContentSize(decoded, size), header_.slice_bytes()))
            throw Error("a slice of its labels is damaged");
        slices_.emplace_back(decoded, decoded + size);
    }
}

void PackedVolume::read(std::int64_t first, std::span<std::byte> slices) {
    const std::size_t bytes = header_.slice_bytes();
    for (; !slices.empty(); slices = slices.subspan(bytes)) {
        const std::string& frame = slices_.at(first++);
        if (ZSTD_decompress(slices.data(), bytes, frame.data(), frame.size()) != bytes)
            throw Error("A slice of the scene's labels is damaged.");
    }
}

Json PackedVolume::slices_as_json() const {
    Json stored = Json::array();
    for (const std::string& frame : slices_) {
        OFString text;
        OFStandard::encodeBase64(reinterpret_cast<const unsigned char*>(frame.data()), frame.size(), text);
        stored.push_back(text.c_str());
    }
    return stored;
}

std::size_t PackedVolume::json_bytes() const {
    // Base64 has four letters for three bytes. Each frame is quoted, and followed by a comma or the closing bracket.
    std::size_t bytes = 1;
    for (const std::string& frame : slices_) bytes += (frame.size() + 2) / 3 * 4 + 3;
    return bytes;
}

}  // namespace voxwright
