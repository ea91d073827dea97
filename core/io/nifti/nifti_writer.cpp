#include "core/io/nifti/nifti_writer.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include <nifti2_io.h>

#include "core/io/raw/gzip.hpp"
#include "core/io/shear.hpp"
#include "core/io/stated_drops.hpp"
#include "core/io/stated_kind.hpp"
#include "core/io/stated_sample.hpp"
#include "core/text.hpp"

namespace voxwright {

namespace {

short datatype_of(VoxelType type) {
    switch (type) {
        case VoxelType::uint8: return DT_UINT8;
        case VoxelType::int8: return DT_INT8;
        case VoxelType::uint16: return DT_UINT16;
        case VoxelType::int16: return DT_INT16;
        case VoxelType::uint32: return DT_UINT32;
        case VoxelType::int32: return DT_INT32;
        case VoxelType::int64: return DT_INT64;
        case VoxelType::float32: break;
    }
    return DT_FLOAT32;
}

template <typename Field, typename Number>
void put(Field& field, Number number) {
    field = static_cast<Field>(number);
}

template <typename Stored>
void put_geometry(Stored& stored, const Grid& grid) {
    nifti_dmat44 matrix{};
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 4; ++column) {
            // NIfTI's space is RAS.
            matrix.m[row][column] = (row < 2 ? -1 : 1) * (column < 3 ? grid.steps()[column] : grid.origin)[row];
            put(std::array{+stored.srow_x, +stored.srow_y, +stored.srow_z}.at(row)[column], matrix.m[row][column]);
        }
    }
    std::array<double, 10> parts{};
    auto& [b, c, d, x, y, z, dx, dy, dz, handedness] = parts;
    nifti_dmat44_to_quatern(matrix, &b, &c, &d, &x, &y, &z, &dx, &dy, &dz, &handedness);
    put(stored.quatern_b, b);
    put(stored.quatern_c, c);
    put(stored.quatern_d, d);
    put(stored.qoffset_x, x);
    put(stored.qoffset_y, y);
    put(stored.qoffset_z, z);
    put(stored.pixdim[0], handedness);
    stored.sform_code = NIFTI_XFORM_SCANNER_ANAT;
    // The qform holds the nearest rotation. ITK needs it where rounding has left the sform not quite orthogonal, but
    // it would misplace a sheared grid.
    if (!is_sheared(grid)) stored.qform_code = NIFTI_XFORM_SCANNER_ANAT;
}

/// Empty without a record.
std::string comment_extension(std::string_view key, const std::optional<std::string>& record) {
    if (!record) return {};
    std::string text = fmt::format("{}={}", key, *record);
    constexpr std::int64_t front = 8;
    const std::int64_t size = round_up(front + std::ssize(text) + 1, 16);
    text.resize(size - front);
    const std::array<std::int32_t, 2> size_and_code{static_cast<std::int32_t>(size), NIFTI_ECODE_COMMENT};
    return std::string(reinterpret_cast<const char*>(size_and_code.data()), front) + text;
}

/// Begins with the four bytes that tell whether there is an extension.
std::string extension_bytes(const Header& header) {
    using namespace std::string_literals;
    const std::string all =
        comment_extension(dropped_key, stated_drops(header)) + comment_extension(sample_key, stated_sample(header));
    return (all.empty() ? "\0\0\0\0"s : "\1\0\0\0"s) + all;
}

/// All that comes before the voxels.
template <typename Stored>
std::string header_bytes(const Header& header, std::string_view magic) {
    Stored stored{.sizeof_hdr = sizeof(Stored)};
    std::ranges::copy(magic, std::begin(stored.magic));
    stored.dim[0] = 3;
    for (int axis = 0; axis < 7; ++axis) {
        put(stored.dim[axis + 1], axis < 3 ? header.grid.size[axis] : 1);
        put(stored.pixdim[axis + 1], axis < 3 ? header.grid.spacing[axis] : 1);
    }
    stored.datatype = datatype_of(header.type);
    put(stored.bitpix, 8 * bytes_per_voxel(header.type));
    const std::string extension = extension_bytes(header);
    put(stored.vox_offset, sizeof stored + extension.size());
    stored.scl_slope = 1;
    if (header.kind != Kind::intensity) stored.intent_code = NIFTI_INTENT_LABEL;
    if (const auto kind = stated_kind(header))
        std::ranges::copy(nifti_kind_text(*kind, stored.datatype), std::begin(stored.descrip));
    if (header.grid.physical) stored.xyzt_units = NIFTI_UNITS_MM;
    if (header.grid.oriented) put_geometry(stored, header.grid);
    std::string bytes(sizeof stored, '\0');
    std::memcpy(bytes.data(), &stored, sizeof stored);
    return bytes + extension;
}

}  // namespace

std::string nifti_kind_text(Kind kind, int datatype) {
    return fmt::format("{}={} datatype={}", kind_key, name_of(kind), datatype);
}

std::unique_ptr<Writer> create_nifti(const Path& path, const Header& header) {
    using namespace std::string_view_literals;
    auto writer = std::make_unique<ByteWriter>(path);
    if (lower_case(path.extension().string()) == ".gz") {
        writer->start_packing();
    } else {
        writer->file().reserve(header.bytes());
    }
    const std::string bytes = std::ranges::max(header.grid.size) <= INT16_MAX
                                  ? header_bytes<nifti_1_header>(header, "n+1")
                                  : header_bytes<nifti_2_header>(header, "n+2\0\r\n\x1a\n"sv);
    writer->write(std::as_bytes(std::span(bytes)));
    return writer;
}

}  // namespace voxwright
