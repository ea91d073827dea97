#include "core/error.hpp"
#include "core/io/raw/array_reader.hpp"

namespace voxwright {

namespace {

std::unique_ptr<Reader> open_raw(const Path& path, const OpenOptions& options, const Progress& progress) {
    const RawLayout raw =
        options.raw ? *options.raw : RawLayout::find_in(path.filename().string()).value_or(RawLayout{});
    ArrayLayout layout{.type = StoredType::of(raw.type),
                       .is_big_endian = raw.is_big_endian,
                       .axes = {{raw.size[0]}, {raw.size[1]}, {raw.size[2]}}};
    auto source = bytes_in_file(path, {raw.skipped_bytes, layout.bytes()});
    const std::int64_t spare =
        static_cast<std::int64_t>(std::filesystem::file_size(path)) - raw.skipped_bytes - layout.bytes();
    if (spare != 0 && !options.raw)
        throw Error(
            "it is {} bytes longer than its name implies; state its layout under Open raw data in the window (or give "
            "--raw)",
            spare);
    Warnings& warnings = layout.header.warnings;
    if (!options.raw)
        warnings.emplace_back(
            fmt::format("The file has no header, so its layout was taken from its name: {}.", raw.text()));
    if (spare != 0) warnings.emplace_back(fmt::format("The last {} bytes of the file were not read.", spare));
    return read_array(std::move(layout), std::move(source), options, progress);
}

bool names_its_layout(const Path& path, std::string_view /*start*/) {
    return RawLayout::find_in(path.filename().string()).has_value();
}

}  // namespace

constinit const Format raw_format{.recognises = names_its_layout, .open = open_raw};

}  // namespace voxwright
