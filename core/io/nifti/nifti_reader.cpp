#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <map>

#include <nifti2_io.h>

#include "core/error.hpp"
#include "core/io/dicom/dicom_file.hpp"
#include "core/io/nifti/nifti_labels.hpp"
#include "core/io/nifti/nifti_writer.hpp"
#include "core/io/raw/array_reader.hpp"
#include "core/io/raw/axis_spacing.hpp"
#include "core/io/stated_details.hpp"
#include "core/io/stated_kind.hpp"
#include "core/text.hpp"

namespace voxwright {

namespace {

using Class = StoredType::Class;
using Role = ArrayLayout::Role;
using Image = std::unique_ptr<nifti_image, decltype(&nifti_image_free)>;

bool is_gzip(std::string_view start) {
    return start.starts_with("\x1f\x8b");
}

/// The other file of a .hdr/.img pair, either of which may be gzipped; empty if there is none.
Path partner_of(Path path, const char* own, std::initializer_list<const char*> endings) {
    if (lower_case(path.extension().string()) == ".gz") path.replace_extension();
    if (own != nullptr && lower_case(path.extension().string()) != own) return {};
    for (const char* ending : endings) {
        if (std::error_code ignored; std::filesystem::is_regular_file(beside(path, ending), ignored))
            return beside(path, ending);
    }
    return {};
}

Path header_file(const Path& path) {
    const Path partner = partner_of(path, ".img", {".hdr", ".HDR", ".hdr.gz"});
    return partner.empty() ? path : partner;
}

template <typename T>
T read_front(const Path& path) {
    T front{};
    // Claims one byte more than is read, so that the compressed data need not end there.
    const bool is_packed = is_gzip(read_start(path, 2));
    bytes_in_file(path, {0, std::int64_t{sizeof front} + (is_packed ? 1 : 0), is_packed})
        ->read(0, std::as_writable_bytes(std::span(&front, 1)));
    return front;
}

/// The NIfTI version, 1 or 2, or 0 for another kind of file. A header starts with its own size, in either byte order.
int version_of(const Path& path) {
    const auto size = read_front<std::uint32_t>(path);
    if (size == 348 || size == 0x5c010000) return 1;
    return size == 540 || size == 0x1c020000 ? 2 : 0;
}

/// SPM keeps a scale and an offset in two fields that Analyze leaves unused, and that NIfTI took over for the same.
void take_spm_scale(const nifti_1_header& stored, nifti_image& image) {
    image.nifti_type = NIFTI_FTYPE_ANALYZE;
    if (!std::isnormal(stored.scl_slope)) return;
    image.scl_slope = stored.scl_slope;
    image.scl_inter = std::isfinite(stored.scl_inter) ? stored.scl_inter : 0;
}

/// nifti_clib finds files by their names and prints its errors, so it is given only a header that looks valid.
Image read_header(const Path& path) {
    nifti_set_debug_level(0);
    const auto convert = [&]<typename T>(T stored, auto looks_good, auto to_image) {
        T own = stored;
        if (own.sizeof_hdr != sizeof own) swap_nifti_header(&own, sizeof own == 348 ? 1 : 2);
        const bool is_sound = own.dim[0] >= 1 && own.dim[0] <= 7 && own.datatype != DT_BINARY &&
                              own.datatype != DT_UNKNOWN && looks_good(&own) != 0;
        Image image(is_sound ? to_image(stored, nullptr) : nullptr, nifti_image_free);
        if (!image) throw Error("its NIfTI header is damaged");
        image->nifti_type = own.magic[0] == 'n' && own.magic[1] == '+' ? NIFTI_FTYPE_NIFTI1_1 : NIFTI_FTYPE_NIFTI1_2;
        if constexpr (std::is_same_v<T, nifti_1_header>) {
            if (NIFTI_VERSION(own) == 0) take_spm_scale(own, *image);
        }
        // nifti_clib would replace a spacing of 0 with 1.
        for (int axis = 1; axis <= 4; ++axis) image->pixdim[axis] = own.pixdim[axis];
        return image;
    };
    if (version_of(path) == 1)
        return convert(read_front<nifti_1_header>(path), nifti_hdr1_looks_good, nifti_convert_n1hdr2nim);
    return convert(read_front<nifti_2_header>(path), nifti_hdr2_looks_good, nifti_convert_n2hdr2nim);
}

Grid grid_of(const nifti_image& image, Warnings& warnings) {
    static const std::map<int, std::string> units{
        {NIFTI_UNITS_METER, "m"}, {NIFTI_UNITS_MM, "mm"}, {NIFTI_UNITS_MICRON, "um"}};
    Grid grid{.oriented = image.sform_code > 0 || image.qform_code > 0};
    // Many programs leave the unit out, and mean mm.
    const std::string unit = units.contains(image.xyz_units) ? units.at(image.xyz_units) : grid.oriented ? "mm" : "";
    if (image.xyz_units != NIFTI_UNITS_UNKNOWN && !units.contains(image.xyz_units))
        warnings.emplace_back(
            fmt::format("The unit with the code {} is unknown, so lengths were not converted.", image.xyz_units));
    const nifti_dmat44& matrix = image.sform_code > 0 ? image.sto_xyz : image.qto_xyz;
    // NIfTI's space is RAS.
    const auto column = [&](int i) {
        return without_negative_zero({-matrix.m[0][i], -matrix.m[1][i], matrix.m[2][i]});
    };
    if (grid.oriented) grid.origin = column(3) * millimetres_in(unit).value_or(1);
    std::vector<StatedSpacing> stated;
    for (int axis = 0; axis < 3; ++axis) {
        const double length = glm::length(column(axis));
        if (grid.oriented && std::isnormal(length)) grid.axes[axis] = column(axis) * (1 / length);
        const double amount = image.sform_code > 0 ? length : std::abs(image.pixdim[axis + 1]);
        if (axis < image.ndim || std::isnormal(amount))
            stated.push_back({amount, unit, axis < image.ndim ? image.dim[axis + 1] : 1});
        if (std::ssize(stated) <= axis) break;
    }
    const SettledSpacing settled = settle_spacing(stated, warnings);
    grid.spacing = settled.spacing;
    grid.physical = settled.is_physical;
    return grid;
}

std::optional<Kind> kind_of(const nifti_image& image) {
    const auto records = [&](Kind kind) { return nifti_kind_text(kind, image.datatype) == std::data(image.descrip); };
    if (records(Kind::mask)) return Kind::mask;
    if (image.intent_code == NIFTI_INTENT_LABEL || records(Kind::labels)) return Kind::labels;
    return records(Kind::intensity) ? std::optional(Kind::intensity) : std::nullopt;
}

/// Without a unit, pixdim[4] is far more often a default than a time.
std::optional<double> time_step_of(const nifti_image& image) {
    static const std::map<int, std::string_view> units{
        {NIFTI_UNITS_SEC, "s"}, {NIFTI_UNITS_MSEC, "ms"}, {NIFTI_UNITS_USEC, "us"}};
    return stated_seconds(image.pixdim[4], units.contains(image.time_units) ? units.at(image.time_units) : "");
}

ArrayLayout layout_of(const nifti_image& image) {
    if (image.intent_code >= 3000 && image.intent_code < 3100) throw Error("it is a CIFTI matrix, not a scan");
    ArrayLayout layout{.is_big_endian =
                           (image.byteorder != nifti_short_order()) == (std::endian::native == std::endian::little)};
    layout.header.grid = grid_of(image, layout.header.warnings);
    state_kind(layout.header, kind_of(image));
    const int type = image.datatype;
    const bool is_colour = type == DT_RGB24 || type == DT_RGBA32;
    if (is_colour) {
        layout.axes.push_back({image.nbyper, Role::channel});
        layout.channel_details = rgb_channels(image.nbyper);
    } else if (type == DT_FLOAT32 || type == DT_FLOAT64) {
        layout.type = {Class::real, image.nbyper};
    } else if (nifti_is_inttype(type) != 0) {
        const bool is_signed = type == DT_INT8 || type == DT_INT16 || type == DT_INT32 || type == DT_INT64;
        layout.type = {is_signed ? Class::signed_integer : Class::unsigned_integer, image.nbyper};
    } else {
        throw Error("its voxels are of the type {}, which is not supported", nifti_datatype_string(type));
    }
    constexpr std::array roles{Role::space,   Role::space,   Role::space,  Role::time,
                               Role::channel, Role::channel, Role::channel};
    for (int axis = 0; axis < image.ndim; ++axis) layout.axes.push_back({image.dim[axis + 1], roles.at(axis)});
    layout.seconds_between_times = time_step_of(image);
    if (image.scl_slope != 0 && !is_colour) {
        layout.slope = image.scl_slope;
        layout.intercept = image.scl_inter;
    }
    return layout;
}

/// The file that holds the voxels; empty if it is missing.
Path voxel_file(const Path& path, const nifti_image& image) {
    return image.nifti_type == NIFTI_FTYPE_NIFTI1_1 ? path : partner_of(path, nullptr, {".img", ".IMG", ".img.gz"});
}

std::vector<Path> nifti_files(const Path& path, const OpenOptions& /*options*/) {
    std::vector<Path> files{path};
    for (const Path& part : {header_file(path), voxel_file(path, *read_header(header_file(path)))}) {
        if (!part.empty() && part != path) files.push_back(part);
    }
    return files;
}

void take_extensions(const Path& path, const nifti_image& image, const OpenOptions& options, Header& header) {
    if (image.nifti_type == NIFTI_FTYPE_ANALYZE) return;
    // Only the voxels have a known size, so this claims the least.
    const auto file = bytes_in_file(path, {0, 1, is_gzip(read_start(path, 2))});
    const std::int64_t start = version_of(path) == 1 ? sizeof(nifti_1_header) : sizeof(nifti_2_header);
    const std::int64_t end = image.nifti_type == NIFTI_FTYPE_NIFTI1_1 ? image.iname_offset : INT64_MAX;
    for (int axis = 0; axis < 3 && axis < image.ndim; ++axis) header.grid.size[axis] = image.dim[axis + 1];
    read_nifti_extensions(*file, start, end, image.byteorder != nifti_short_order(), options.time.value_or(0), header);
}

std::unique_ptr<Reader> open_nifti(const Path& path, const OpenOptions& options, const Progress& progress) {
    const Image image = read_header(header_file(path));
    ArrayLayout layout = layout_of(*image);
    const Path data = voxel_file(path, *image);
    if (data.empty()) throw Error("its .img file is missing");
    if (image->iname_offset < 0 || image->iname_offset > std::int64_t{1} << 40)
        throw Error("its NIfTI header is damaged");
    take_extensions(header_file(path), *image, options, layout.header);
    // Voxel data may start with any bytes, so only the name shows whether a file without a header is compressed.
    const bool is_packed = data == header_file(path) ? is_gzip(read_start(data, 2)) : data.extension() == ".gz";
    auto source = bytes_in_file(data, {0, layout.bytes(), is_packed, image->iname_offset});
    return read_array(std::move(layout), std::move(source), options, progress);
}

bool is_nifti(const Path& path, std::string_view start) {
    try {
        return !start.empty() && !has_dicom_preamble(start) && version_of(header_file(path)) != 0;
    } catch (const Error&) {
        return false;
    }
}

}  // namespace

constinit const Format nifti_format{.name = "NIfTI",
                                    .recognises = is_nifti,
                                    .open = open_nifti,
                                    .extensions = {".nii", ".nii.gz"},
                                    .create = create_nifti,
                                    .files = nifti_files,
                                    .states_tilt_as_shear = true};

}  // namespace voxwright
